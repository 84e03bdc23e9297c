/**
 * Shows each bake. A browser has six connections to one server for all its tabs, so only the tab that
 * holds a lock listens to the server, and it passes the news on.
 */
function followBakes() {
  const tabs = new BroadcastChannel("bakes");
  let shown = byId("state").textContent, isListening = false, isLive = null;
  const hear = (news) => {
    // What the page asked for while the server was away, it has to ask for again.
    if (news.isLive && isLive === false) {
      model = null;
      repaintAll();
    }
    isLive = news.isLive;
    byId("connection").textContent = isLive ? "● Live" : "○ bakeatlas has stopped";
    if (news.state !== shown) show(JSON.parse((shown = news.state)));
  };
  const tell = (news) => {
    tabs.postMessage(news);
    hear(news);
  };
  // A tab that has just opened asks for what it may have missed.
  tabs.onmessage = ({ data }) => {
    if (data) hear(data);
    else if (isListening) tell({ isLive, state: shown });
  };
  tabs.postMessage(null);
  navigator.locks.request("events", () => new Promise(() => {
    const events = new EventSource("events");
    events.onmessage = (event) => {
      isListening = true;
      tell({ isLive: true, state: event.data });
    };
    events.onerror = () => tell({ isLive: false, state: shown });
  }));
}
