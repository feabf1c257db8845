package mcp

import (
	"crypto/sha256"
	"crypto/subtle"
	"net/http"
	"net/netip"
	"net/url"
	"strings"
)

// gate decides who may use the HTTP server.
type gate struct {
	hasToken bool
	// digest is compared in place of the token, so that timing gives away not even its length.
	digest [sha256.Size]byte
}

func newGate(token string) gate {
	token = strings.TrimSpace(token) // a secret read from a file ends in a newline
	return gate{hasToken: token != "", digest: sha256.Sum256([]byte(token))}
}

// authorized requires the bearer token, if there is one.
func (g gate) authorized(next http.Handler) http.Handler {
	if !g.hasToken {
		return next
	}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
		digest := sha256.Sum256([]byte(strings.TrimSpace(token)))
		if subtle.ConstantTimeCompare(digest[:], g.digest[:]) != 1 || !strings.EqualFold(scheme, "Bearer") {
			w.Header().Set("WWW-Authenticate", `Bearer realm="`+Name+`"`)
			http.Error(w, "Authorization: Bearer ヘッダーに正しいトークンを指定してください", http.StatusUnauthorized)
			return
		}
		next.ServeHTTP(w, r)
	})
}

// sameSite keeps web pages out. With no token, a foreign Host means DNS
// rebinding. With one, Host is whatever a load balancer says, and a page that
// rebinds its name still lacks the token.
func (g gate) sameSite(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case !g.hasToken && !isLoopback(r.Host):
			http.Error(w, "この Host からは使えません。localhost 以外の名前で使うには HOUKI_EGOV_TOKEN を設定してください", http.StatusForbidden)
		case !g.admitsOrigin(r):
			http.Error(w, "この Origin からは使えません", http.StatusForbidden)
		default:
			next.ServeHTTP(w, r)
		}
	})
}

func (g gate) admitsOrigin(r *http.Request) bool {
	header := r.Header.Get("Origin")
	if header == "" {
		return true
	}
	origin, err := url.Parse(header)
	if err != nil || origin.Host == "" {
		return false
	}
	if isLoopback(origin.Host) {
		return true
	}
	forwarded, _, _ := strings.Cut(r.Header.Get("X-Forwarded-Host"), ",")
	return g.hasToken && (strings.EqualFold(origin.Host, r.Host) || strings.EqualFold(origin.Host, forwarded))
}

func isLoopback(authority string) bool {
	host := (&url.URL{Host: authority}).Hostname()
	addr, err := netip.ParseAddr(host)
	return strings.EqualFold(host, "localhost") || err == nil && addr.IsLoopback()
}
