package server

import (
	"net/http"
	"strconv"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/doneyet-dev/doneyet/internal/verdict"
)

// No label's value comes from a caller, so the number of series is bounded.
type metrics struct {
	page                http.Handler
	requests, decisions *prometheus.CounterVec
	durations           *prometheus.HistogramVec
	modelFailures       prometheus.Counter
}

func newMetrics(inFlight func() int) *metrics {
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	with := promauto.With(registry)
	with.NewGaugeFunc(prometheus.GaugeOpts{
		Name: "doneyetd_requests_in_flight", Help: "Requests that count against the limit on concurrency.",
	}, func() float64 { return float64(inFlight()) })
	return &metrics{
		page: promhttp.HandlerFor(registry, promhttp.HandlerOpts{}),
		requests: with.NewCounterVec(prometheus.CounterOpts{
			Name: "doneyetd_requests_total", Help: "Requests answered.",
		}, []string{"route", "code"}),
		durations: with.NewHistogramVec(prometheus.HistogramOpts{
			Name: "doneyetd_request_duration_seconds", Help: "Time taken to answer.",
			Buckets: prometheus.ExponentialBuckets(0.00025, 2, 18),
		}, []string{"route"}),
		decisions: with.NewCounterVec(prometheus.CounterOpts{
			Name: "doneyetd_decisions_total", Help: "Decisions kept, not counting retries.",
		}, []string{"policy", "status", "source"}),
		modelFailures: with.NewCounter(prometheus.CounterOpts{
			Name: "doneyetd_model_failures_total", Help: "Decisions made offline because the model failed.",
		}),
	}
}

func (m *metrics) countRequest(route string, status int, took time.Duration) {
	m.requests.WithLabelValues(route, strconv.Itoa(status)).Inc()
	m.durations.WithLabelValues(route).Observe(took.Seconds())
}

func (m *metrics) countDecision(v verdict.Verdict) {
	m.decisions.WithLabelValues(string(v.Policy), string(v.Status), v.Source).Inc()
	if v.Model != nil && v.Model.Error != "" {
		m.modelFailures.Inc()
	}
}

func (m *metrics) serve(x *exchange) *problem {
	m.page.ServeHTTP(x.w, x.r)
	return nil
}
