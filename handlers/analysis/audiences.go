package analysis

import (
	"context"

	"rollcall/handlers"
	"rollcall/service"
	view "rollcall/views/analysis"
)

// SavedAudiences returns the handlers of the pages of saved audiences.
func (h *Handlers) SavedAudiences() *Definitions[service.Audience] {
	return &Definitions[service.Audience]{
		h: h, kind: view.AudienceKind, listPage: view.Audiences,
		saving: handlers.Audiences(h.Service, h.Reports), rename: h.Acts.RenameAudience, remove: h.Acts.DeleteAudience,
		list: h.audiences,
		value: func(t view.TypedDefinition) service.Audience {
			return service.Audience{Name: t.Name, Query: t.Text, Description: t.Description}
		},
	}
}

func (h *Handlers) audiences(ctx context.Context) (saved []view.Definition, err error) {
	list, err := h.Service.Audiences(ctx)
	if err != nil {
		return nil, err
	}
	for _, a := range list.Audiences {
		saved = append(saved, view.Definition{
			Name: a.Name, Text: a.Query, Description: a.Description, Version: a.Version, Audiences: a.UsedBy, Formulas: a.Formulas,
		})
	}
	return saved, nil
}
