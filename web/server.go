// Package web is the HTTP server: its routes, the guards in front of them, and
// its start and stop.
package web

import (
	"cmp"
	"context"
	"errors"
	"log"
	"log/slog"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"time"

	"github.com/labstack/echo/v4"
	"github.com/labstack/echo/v4/middleware"

	"rollcall/handlers/analysis"
	"rollcall/handlers/api"
	"rollcall/handlers/data"
	deliverypages "rollcall/handlers/delivery"
	"rollcall/handlers/pages"
	"rollcall/handlers/saved"
	"rollcall/handlers/team"
	"rollcall/locale"
	"rollcall/service"
	"rollcall/service/account"
	"rollcall/service/act"
	"rollcall/service/delivery"
	"rollcall/service/intake"
	"rollcall/service/report"
	"rollcall/upload"
	"rollcall/views/layout"
	"rollcall/views/paths"
)

// Config is what a server needs. Only Service is required.
type Config struct {
	Service *service.Service
	// Accounts holds who may log in. Without it there is no login, and everyone is an admin.
	Accounts *account.Accounts
	// Reports is made from Service if it is nil.
	Reports *report.Reports
	// Deliveries is made from Service and Reports if it is nil.
	Deliveries *delivery.Deliveries
	// Intake is made from Service if it is nil.
	Intake *intake.Intake
	// AnyHost lets a server without Accounts answer at names other than loopback.
	AnyHost bool
	// BaseURL is where clients reach the server, with no slash at its end. The default is the host of each request.
	BaseURL url.URL
	// TrustedProxies may say, in X-Forwarded-For, whom a request comes from.
	TrustedProxies []netip.Prefix
	// WaysIn says how people log in. The default is with passwords alone.
	WaysIn team.WaysIn
	// Certificate makes Serve speak HTTPS.
	Certificate *Certificate
	// FrameOrigins may show share links in a frame.
	FrameOrigins []FrameOrigin
	// Metrics are in /metrics for those who may see totals.
	Metrics []ChosenMetric
	// Demo adds a banner saying that nothing is kept.
	Demo bool
	// Languages are those that pages and the API speak. The default is locale.All().
	Languages locale.Languages
	// Log gets a line for each request, and the failures that are not the client's. The default is slog.Default().
	Log *slog.Logger
}

// Server is the dashboard and the API, as an http.Handler.
type Server struct {
	echo     *echo.Echo
	site     *pages.Site
	analysis *analysis.Handlers
	data     *data.Handlers
	saved    *saved.Handlers
	delivery *deliverypages.Handlers
	team     *team.Handlers
	api      *api.API
	log      *slog.Logger

	certificate *Certificate

	metrics  *metrics
	chosen   *chosenCollector
	scrapers scrapers
	timeouts timeouts
	posts    *posts
}

// New builds a server.
func New(config Config) *Server {
	if config.Reports == nil {
		config.Reports = report.New(config.Service)
	}
	if config.Deliveries == nil {
		config.Deliveries = delivery.New(config.Service, config.Reports, delivery.Config{BaseURL: config.BaseURL.String()})
	}
	if config.Intake == nil {
		config.Intake = intake.New(config.Service)
	}
	if config.Languages == nil {
		config.Languages = locale.All()
	}
	config.Log = cmp.Or(config.Log, slog.Default())
	links := layout.Links{Base: paths.Base(config.BaseURL.Path)}
	acts := act.New(config.Service, config.Accounts, config.Reports, config.Deliveries)
	site := &pages.Site{
		Service: config.Service, Accounts: config.Accounts, Reports: config.Reports, Deliveries: config.Deliveries, Intake: config.Intake, Acts: acts,
		Needs: map[string]account.Permission{}, Links: links, Demo: config.Demo, Languages: config.Languages,
	}
	s := &Server{
		echo:     echo.New(),
		site:     site,
		analysis: &analysis.Handlers{Site: site},
		data:     &data.Handlers{Site: site},
		saved:    &saved.Handlers{Site: site},
		delivery: &deliverypages.Handlers{Site: site},
		team:     &team.Handlers{Site: site, WaysIn: config.WaysIn, Log: config.Log},
		api:      &api.API{Service: config.Service, Acts: acts, Reports: config.Reports, Deliveries: config.Deliveries, Intake: config.Intake, Base: links.Base},
		log:      config.Log,
	}
	s.timeouts, s.certificate = defaultTimeouts, config.Certificate
	s.chosen = newChosenCollector(config, s.log, &s.timeouts)
	s.metrics = newMetrics(config, s.chosen, s.log)
	s.scrapers.admitted = map[headerDigest]time.Time{}
	s.posts = newPosts()
	s.data.Uploads = upload.NewStore(config.Service, s.log)
	s.site.Sections = sidebar()
	s.echo.HTTPErrorHandler = s.fail
	s.echo.IPExtractor = clientAddress(config.TrustedProxies)
	s.echo.Pre(applyBaseURL(config.BaseURL))
	s.echo.Use(
		s.observe,
		middleware.RecoverWithConfig(middleware.RecoverConfig{DisableStackAll: true, LogErrorFunc: withStack}),
		securityHeaders,
	)
	if site.Frameable = len(config.FrameOrigins) > 0; site.Frameable {
		s.echo.Use(allowFraming(config.FrameOrigins))
	}
	s.echo.Use(s.chooseLanguage, sameOrigin(config.BaseURL))
	if config.Accounts == nil && !config.AnyHost {
		s.echo.Use(loopbackOnly)
	}
	// A form is read only once it is known to be ours, or an error page would offer to send another site's again.
	s.echo.Use(s.postOnce, s.limitRedisWaits, s.limitQuestionTime)
	s.addRoutes()
	return s
}

func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) { s.echo.ServeHTTP(w, r) }

// Serve answers requests until ctx ends, and then lets those in progress finish.
func (s *Server) Serve(ctx context.Context, listener net.Listener) error {
	defer s.data.Uploads.Close()
	defer s.chosen.stop()
	server := &http.Server{
		Handler:           s,
		BaseContext:       func(net.Listener) context.Context { return context.WithoutCancel(ctx) },
		ReadHeaderTimeout: s.timeouts.header,
		ReadTimeout:       s.timeouts.body,
		WriteTimeout:      s.timeouts.answer,
		IdleTimeout:       s.timeouts.idle,
		// In HTTP/2 the timeouts above end one request, and not a connection whose client has stopped reading.
		HTTP2:    &http.HTTP2Config{WriteByteTimeout: s.timeouts.answer},
		ErrorLog: log.New(complaints{s.log}, "", 0),
	}
	failed := make(chan error, 1)
	if s.certificate == nil {
		go func() { failed <- server.Serve(listener) }()
	} else {
		server.TLSConfig = s.certificate.tlsConfig()
		go s.certificate.follow(ctx, s.timeouts.certificate, s.log)
		go func() { failed <- server.ServeTLS(listener, "", "") }()
	}
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	s.log.Info("stopping")
	grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), s.timeouts.stop)
	defer cancel()
	if err := server.Shutdown(grace); !errors.Is(err, context.DeadlineExceeded) {
		return err
	}
	s.log.Warn("breaking off the requests that have not ended", "waited", s.timeouts.stop.String())
	return server.Close()
}
