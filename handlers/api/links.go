package api

import (
	"context"

	"rollcall/handlers"
	"rollcall/service/report"
)

// maxLinkBody limits the body that makes a link, in bytes. It is many times the longest lifetime and password.
const maxLinkBody = 4_000

type newLink struct {
	Subject string `json:"-" path:"id"`
	report.Sharing
}

type sharedLink struct {
	report.Link
	URL string `json:"url"`
}

type linkList struct {
	Links []sharedLink `json:"links"`
}

type linkID struct {
	ID string `form:"-" path:"id"`
}

func (a *API) share(kind report.Kind) func(context.Context, newLink) (sharedLink, error) {
	return func(ctx context.Context, asked newLink) (sharedLink, error) {
		link, err := a.Acts.Share(ctx, handlers.ActorOf(ctx), report.Subject{Kind: kind, ID: asked.Subject}, asked.Sharing)
		if err != nil {
			return sharedLink{}, err
		}
		return sharedLink{link, handlers.ShareURL(ctx, link)}, nil
	}
}

func (a *API) links(ctx context.Context, _ struct{}) (linkList, error) {
	links, err := a.Reports.Links(ctx, report.Subject{})
	list := linkList{make([]sharedLink, len(links))}
	for i, link := range links {
		list.Links[i] = sharedLink{link, handlers.ShareURL(ctx, link)}
	}
	return list, err
}

func (a *API) revoke(ctx context.Context, asked linkID) error {
	return a.Acts.Revoke(ctx, handlers.ActorOf(ctx), asked.ID)
}
