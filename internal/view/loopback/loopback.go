// Package loopback offers an http.Handler to the browser on this machine, and to nobody else.
package loopback

import (
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"os/exec"
	"runtime"
	"strconv"
	"strings"
	"time"
)

const (
	loopback      = "127.0.0.1"
	headerTimeout = 10 * time.Second
)

// Server is a running server.
type Server struct {
	// URL is the page to open.
	URL    string
	server *http.Server
}

// Start listens on a loopback port, or on any free one if port is 0.
func Start(port uint16, handler http.Handler) (*Server, error) {
	listener, err := net.Listen("tcp4", net.JoinHostPort(loopback, strconv.Itoa(int(port))))
	if err != nil {
		return nil, fmt.Errorf("cannot serve the preview: %w", err)
	}
	address := listener.Addr().String()
	server := &http.Server{
		Handler:           onlyFor(address, handler),
		ReadHeaderTimeout: headerTimeout,
		ErrorLog:          log.New(io.Discard, "", 0),
	}
	go func() { _ = server.Serve(listener) }()
	return &Server{URL: "http://" + address + "/", server: server}, nil
}

// Close ends the server and its open connections.
func (s *Server) Close() { _ = s.server.Close() }

// OpenBrowser asks the system to show the page, and does not wait for it.
func (s *Server) OpenBrowser() error {
	command := exec.Command("xdg-open", s.URL)
	switch runtime.GOOS {
	case "windows":
		command = exec.Command("rundll32", "url.dll,FileProtocolHandler", s.URL)
	case "darwin":
		command = exec.Command("open", s.URL)
	}
	if err := command.Start(); err != nil {
		return err
	}
	go func() { _ = command.Wait() }()
	return nil
}

// onlyFor refuses other host names, which is how a web site would reach us by pointing its own name
// at the loopback address, and whatever another site's page asks for other than by a link.
func onlyFor(address string, handler http.Handler) http.Handler {
	byName := strings.Replace(address, loopback, "localhost", 1)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		host := strings.ToLower(r.Host)
		if !strings.Contains(host, ":") {
			host += ":80"
		}
		site := r.Header.Get("Sec-Fetch-Site")
		foreign := (site == "cross-site" || site == "same-site") && r.Header.Get("Sec-Fetch-Dest") != "document"
		if foreign || host != address && host != byName {
			http.Error(w, "this page is served only as http://"+address+"/", http.StatusForbidden)
			return
		}
		w.Header().Set("X-Content-Type-Options", "nosniff")
		handler.ServeHTTP(w, r)
	})
}
