package service

import (
	"context"
	"fmt"
)

// Warnings lists the ways in which the store's Redis is set up to lose data, as far as it tells.
func (s *Service) Warnings(ctx context.Context) ([]string, error) {
	servers, err := s.conn.Servers(ctx)
	var warnings []string
	for _, server := range servers {
		if server.Policy != "" && server.Policy != "noeviction" {
			warnings = append(warnings, fmt.Sprintf(
				"Redis at %s has maxmemory-policy %s, so it drops Rollcall's data when it is full; set it to noeviction", server.Addr, server.Policy))
		}
	}
	return warnings, err
}
