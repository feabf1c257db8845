package mcp

import (
	"encoding/json"
	"math"
	"net/http"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"
)

// MirrorStatus is what /healthz and /metrics say about the mirror.
type MirrorStatus struct {
	// Present is false for a server that answers from e-Gov alone.
	Present bool
	// DataDate is the last day whose changes the mirror holds, and Age the time since.
	DataDate string
	Age      time.Duration
	// Unhealthy makes /healthz answer 503, which takes a replica out of service.
	Unhealthy bool
}

// monitor serves /healthz and /metrics.
type monitor struct {
	mirror    func() MirrorStatus
	metrics   http.Handler
	known     map[string]bool
	calls     *prometheus.CounterVec
	errors    *prometheus.CounterVec
	durations *prometheus.HistogramVec
}

func newMonitor(served []Tool, mirror func() MirrorStatus) *monitor {
	if mirror == nil {
		mirror = func() MirrorStatus { return MirrorStatus{} }
	}
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	add := promauto.With(registry)
	m := &monitor{
		mirror:  mirror,
		metrics: promhttp.HandlerFor(registry, promhttp.HandlerOpts{}),
		known:   map[string]bool{},
		calls: add.NewCounterVec(prometheus.CounterOpts{
			Name: "houki_egov_tool_calls_total", Help: "Tool calls.",
		}, []string{"tool"}),
		errors: add.NewCounterVec(prometheus.CounterOpts{
			Name: "houki_egov_tool_errors_total", Help: "Tool calls that ended in an error.",
		}, []string{"tool", "code"}),
		durations: add.NewHistogramVec(prometheus.HistogramOpts{
			Name: "houki_egov_tool_duration_seconds", Help: "Time taken by tool calls.",
			Buckets: prometheus.ExponentialBuckets(0.0001, 4, 10),
		}, []string{"tool"}),
	}
	for _, t := range served {
		m.known[t.Name] = true
		m.calls.WithLabelValues(t.Name)
	}
	add.NewGaugeFunc(prometheus.GaugeOpts{
		Name: "houki_egov_mirror_age_seconds", Help: "Time since the mirror's data date; NaN without a mirror.",
	}, func() float64 {
		if status := mirror(); status.Present {
			return status.Age.Seconds()
		}
		return math.NaN()
	})
	add.NewGaugeFunc(prometheus.GaugeOpts{
		Name: "houki_egov_mirror_up", Help: "1 if a mirror is present and healthy.",
	}, func() float64 {
		if status := mirror(); status.Present && !status.Unhealthy {
			return 1
		}
		return 0
	})
	return m
}

// start counts a call and returns the function that records its end.
func (m *monitor) start(tool string) func(*Error) {
	if !m.known[tool] {
		tool = "unknown" // callers must not be able to make up series
	}
	m.calls.WithLabelValues(tool).Inc()
	timer := prometheus.NewTimer(m.durations.WithLabelValues(tool))
	return func(err *Error) {
		timer.ObserveDuration()
		if err != nil {
			m.errors.WithLabelValues(tool, string(err.Code)).Inc()
		}
	}
}

// health needs no token, since load balancers send none, and so says little.
func (m *monitor) health(w http.ResponseWriter, _ *http.Request) {
	mirror := m.mirror()
	body := struct {
		Status   string `json:"status"`
		Mirror   bool   `json:"mirror"`
		DataDate string `json:"last_sync_date,omitempty"`
	}{"ok", mirror.Present, mirror.DataDate}
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Cache-Control", "no-store")
	if mirror.Unhealthy {
		body.Status = "unhealthy"
		w.WriteHeader(http.StatusServiceUnavailable)
	}
	_ = json.NewEncoder(w).Encode(body) // a failure means that the client has gone
}
