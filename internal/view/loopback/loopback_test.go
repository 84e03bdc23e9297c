package loopback

import (
	"net/http"
	"strings"
	"testing"
)

func TestItListensOnLoopbackAndAnswersOnlyForItsOwnName(t *testing.T) {
	server, err := Start(0, http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}))
	if err != nil {
		t.Fatal(err)
	}
	defer server.Close()
	port, onLoopback := strings.CutPrefix(strings.TrimSuffix(server.URL, "/"), "http://127.0.0.1")
	if !onLoopback {
		t.Fatalf("it listens on %s", server.URL)
	}
	// Each request goes to the server above; only its headers differ.
	for _, ask := range []struct {
		host, site, dest string
		want             int
	}{
		{host: "127.0.0.1" + port, site: "same-origin", dest: "image", want: http.StatusOK},
		{host: "LocalHost" + port, want: http.StatusOK},
		{host: "127.0.0.1" + port, site: "cross-site", dest: "document", want: http.StatusOK},
		{host: "127.0.0.1" + port, site: "cross-site", dest: "script", want: http.StatusForbidden},
		{host: "other.invalid" + port, want: http.StatusForbidden},
		{host: "localhost.other.invalid" + port, want: http.StatusForbidden},
		{host: "localhost", want: http.StatusForbidden},
	} {
		request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, server.URL, nil)
		if err != nil {
			t.Fatal(err)
		}
		request.Host = ask.host
		request.Header.Set("Sec-Fetch-Site", ask.site)
		request.Header.Set("Sec-Fetch-Dest", ask.dest)
		response, err := http.DefaultClient.Do(request)
		if err != nil {
			t.Fatal(err)
		}
		response.Body.Close()
		if response.StatusCode != ask.want {
			t.Errorf("%+v: got status %d", ask, response.StatusCode)
		}
	}
}
