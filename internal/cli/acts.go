package cli

import (
	"rollcall/service"
	"rollcall/service/account"
	"rollcall/service/act"
	"rollcall/service/report"
)

// actsOn returns the acts on a store. Commands do them as account.CommandLine.
func actsOn(svc *service.Service) *act.Acts { return act.New(svc, account.New(svc), report.New(svc)) }
