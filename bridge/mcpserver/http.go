package mcpserver

import (
	"cmp"
	"context"
	"crypto/subtle"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/mark3labs/mcp-go/server"
)

// HTTPOptions say where and for whom to listen.
type HTTPOptions struct {
	// Address is "PORT", ":PORT" or "HOST:PORT". With no host it is loopback.
	Address string
	// Token must come as a bearer token. It is required on any address but loopback.
	Token string
	// Hosts are names, besides localhost, by which clients may reach the server.
	Hosts []string
	// Listening is told the endpoint's URL.
	Listening func(url string)
}

// ListenHTTP serves streamable HTTP at /mcp until ctx ends.
func (s *Server) ListenHTTP(ctx context.Context, opts HTTPOptions) error {
	host, port, err := net.SplitHostPort(opts.Address)
	if err != nil {
		host, port = "", opts.Address
	}
	host = cmp.Or(host, "127.0.0.1")
	if !isLoopback(host) && opts.Token == "" {
		return fmt.Errorf("%s is not a loopback address, so a bearer token is required; set LSPBRIDGE_HTTP_TOKEN", host)
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", net.JoinHostPort(host, port))
	if err != nil {
		return err
	}
	opts.Hosts = append(slices.Clip(opts.Hosts), host)
	mux := http.NewServeMux()
	transport := server.NewStreamableHTTPServer(s.mcp,
		server.WithStateLess(true), server.WithDisableLocalhostProtection(true), server.WithMaxRequestBodyBytes(maxMessageBytes))
	mux.Handle("/mcp", guard(opts, isLoopback(host), &httpCalls{next: transport}))
	web := &http.Server{Handler: mux, ReadHeaderTimeout: 10 * time.Second, BaseContext: func(net.Listener) context.Context { return ctx }}
	defer context.AfterFunc(ctx, func() { _ = web.Close() })()
	if opts.Listening != nil {
		opts.Listening("http://" + listener.Addr().String() + "/mcp")
	}
	if err := web.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}

func isLoopback(host string) bool { return host == "localhost" || net.ParseIP(host).IsLoopback() }

// guard keeps web pages out, whether they post across origins or rebind a name
// of their own to this machine. mcp-go 1.10 checks no Origin.
func guard(opts HTTPOptions, loopback bool, next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		host := strings.ToLower((&url.URL{Host: r.Host}).Hostname())
		origin, err := url.Parse(cmp.Or(r.Header.Get("Origin"), "http://"+r.Host))
		scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
		listed := slices.ContainsFunc(opts.Hosts, func(name string) bool { return strings.EqualFold(name, host) })
		switch {
		case !isLoopback(host) && !listed && (loopback || net.ParseIP(host) == nil):
			http.Error(w, "this Host is not allowed; see --http-host", http.StatusForbidden)
		case err != nil || !strings.EqualFold(origin.Host, r.Host):
			http.Error(w, "this Origin is not allowed", http.StatusForbidden)
		case opts.Token != "" && (!strings.EqualFold(scheme, "Bearer") || subtle.ConstantTimeCompare([]byte(token), []byte(opts.Token)) != 1):
			w.Header().Set("WWW-Authenticate", "Bearer")
			http.Error(w, "a bearer token is required", http.StatusUnauthorized)
		default:
			next.ServeHTTP(w, r)
		}
	})
}
