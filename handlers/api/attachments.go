package api

import (
	"context"

	"rollcall/handlers"
	"rollcall/service"
	"rollcall/service/fault"
)

func (a *API) attachments(ctx context.Context, _ struct{}) (service.AttachmentList, error) {
	list, err := a.Service.Attachments(ctx)
	return service.AttachmentList{Attachments: list}, err
}

func (a *API) discover(ctx context.Context, _ struct{}) (*service.Discovery, error) {
	return a.Service.Discover(ctx, nil)
}

// acceptance is the body of a request to accept the proposals of a scan.
type acceptance struct {
	NoArchive bool `json:"no_archive,omitempty"`
}

func (a *API) acceptProposals(ctx context.Context, how acceptance) (*service.Discovery, error) {
	found, err := a.Service.Discover(ctx, nil)
	if err != nil {
		return nil, err
	}
	return found, a.Acts.Accept(ctx, handlers.ActorOf(ctx), found, !how.NoArchive, nil)
}

// attachmentDefinition is a service.Attachment that needs only its name and pattern.
type attachmentDefinition struct {
	Name         string `json:"name"`
	Pattern      string `json:"pattern"`
	Archive      bool   `json:"archive,omitempty"`
	SegmentSize  int64  `json:"segment_size,omitempty"`
	FirstDayBit  int    `json:"first_day_bit,omitempty"`
	IDBase       int64  `json:"id_base,omitempty"`
	Shards       int64  `json:"shards,omitempty"`
	FirstSegment int64  `json:"first_segment,omitempty"`
	FirstDay     string `json:"first_day,omitempty"`
	Replace      bool   `json:"replace,omitempty"`
}

func (a *API) attach(ctx context.Context, attachment attachmentDefinition) (*service.AttachedKeys, error) {
	return a.Acts.Attach(ctx, handlers.ActorOf(ctx), service.Attachment(attachment), nil)
}

type attachmentName struct {
	Name string `json:"name" form:"name"`
}

func (a *API) detach(ctx context.Context, attachment attachmentName) error {
	if attachment.Name == "" {
		return fault.Invalid("name", "name is needed: the attachment to end")
	}
	dependents, err := a.Reports.DependentsOfAttachment(ctx, attachment.Name)
	if err != nil {
		return err
	}
	if err = a.Acts.Detach(ctx, handlers.ActorOf(ctx), attachment.Name); concernsDependents(err) {
		noteDependents(ctx, dependents)
	}
	return err
}

func (a *API) archive(ctx context.Context, attachment attachmentName) (*service.ArchiveResult, error) {
	return a.Service.Archive(ctx, attachment.Name, nil)
}

func (a *API) refresh(context.Context, struct{}) error {
	a.Service.Refresh()
	return nil
}
