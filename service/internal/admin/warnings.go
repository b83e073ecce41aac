package admin

import (
	"context"

	"rollcall/service/message"
)

// Warnings lists the ways in which the store is set up to lose or refuse data, as far as its Redis tells.
func (s *Service) Warnings(ctx context.Context) ([]message.Message, error) {
	servers, err := s.Conn.Servers(ctx)
	var warnings []message.Message
	for _, server := range servers {
		if server.Policy != "" && server.Policy != "noeviction" {
			warnings = append(warnings, message.New(
				"Redis at %s has maxmemory-policy %s, so it drops Rollcall's data when it is full; set it to noeviction", server.Addr, server.Policy))
		}
	}
	if err != nil {
		return warnings, err
	}
	settings, err := s.Store.Settings(ctx)
	if settings.ZoneGuessed {
		warnings = append(warnings, message.New("this machine's time zone has no certain name, so events are refused until the store has one; "+
			"give --timezone, or choose it on the page that creates the first admin"))
	}
	return warnings, err
}
