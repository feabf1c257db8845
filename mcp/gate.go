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
	return g.require(next, bearerToken, `Bearer realm="`+Name+`"`, "Authorization: Bearer ヘッダーに正しいトークンを指定してください")
}

// authorizedBrowser also takes the token as a Basic password, for which a browser asks its user. A browser
// then sends that with every request, so it opens only the pages.
func (g gate) authorizedBrowser(next http.Handler) http.Handler {
	token := func(r *http.Request) string {
		if _, password, ok := r.BasicAuth(); ok {
			return password
		}
		return bearerToken(r)
	}
	return g.require(next, token, `Basic realm="`+Name+`", charset="UTF-8"`, "パスワードの欄に、このサーバーのトークン（HOUKI_EGOV_TOKEN）を入力してください。ユーザー名は何でもかまいません")
}

func (g gate) require(next http.Handler, token func(*http.Request) string, challenge, refusal string) http.Handler {
	if !g.hasToken {
		return next
	}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		digest := sha256.Sum256([]byte(strings.TrimSpace(token(r))))
		if subtle.ConstantTimeCompare(digest[:], g.digest[:]) != 1 {
			w.Header().Set("WWW-Authenticate", challenge)
			http.Error(w, refusal, http.StatusUnauthorized)
			return
		}
		next.ServeHTTP(w, r)
	})
}

func bearerToken(r *http.Request) string {
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	if !strings.EqualFold(scheme, "Bearer") {
		return ""
	}
	return token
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
