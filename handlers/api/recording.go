package api

import (
	"context"

	"rollcall/handlers"
	"rollcall/service"
	"rollcall/service/fault"
)

type recorded struct {
	First bool `json:"first"`
}

func (a *API) record(ctx context.Context, sent event) (recorded, error) {
	first, err := a.Service.Once(idempotencyKey(ctx)).Record(ctx, sent.forService())
	if err != nil {
		return recorded{}, err
	}
	return recorded{first[0]}, nil
}

type eventBatch struct {
	Events []event `json:"events"`
}

type recordedBatch struct {
	First []bool `json:"first"`
}

func (a *API) recordBatch(ctx context.Context, batch eventBatch) (recordedBatch, error) {
	if batch.Events == nil {
		return recordedBatch{}, fault.Invalid("events", "events is needed: the list to record")
	}
	events := make([]service.Event, len(batch.Events))
	for i, sent := range batch.Events {
		events[i] = sent.forService()
	}
	first, err := a.Service.Once(idempotencyKey(ctx)).Record(ctx, events...)
	return recordedBatch{first}, err
}

func (a *API) undo(ctx context.Context, event service.Event) error {
	return a.Service.Once(idempotencyKey(ctx)).Undo(ctx, event)
}

func (a *API) changeTag(ctx context.Context, change service.TagChange) (service.TagResult, error) {
	return a.Service.Once(idempotencyKey(ctx)).ChangeTag(ctx, change)
}

type userBatch struct {
	Users []service.UserUpdate `json:"users"`
}

type updatedUsers struct {
	// Updated counts a user once, however often the batch lists them.
	Updated int `json:"updated"`
}

func (a *API) updateUsers(ctx context.Context, batch userBatch) (updatedUsers, error) {
	if batch.Users == nil {
		return updatedUsers{}, fault.Invalid("users", "users is needed: the list to update")
	}
	users := make(map[service.UserID]bool, len(batch.Users))
	for _, update := range batch.Users {
		users[update.User] = true
	}
	return updatedUsers{len(users)}, a.Service.Once(idempotencyKey(ctx)).UpdateUsers(ctx, batch.Users...)
}

type linkedUser struct {
	// User is whom the anonymous id stands for, who is another than was asked for if it had been linked before.
	User service.UserID `json:"user"`
}

func (a *API) link(ctx context.Context, alias service.Alias) (linkedUser, error) {
	user, err := a.Service.Link(ctx, alias)
	return linkedUser{user}, err
}

type erasedUser struct {
	ID string `form:"id"`
}

func (a *API) erase(ctx context.Context, user erasedUser) error {
	_, err := a.Acts.Once(idempotencyKey(ctx)).Erase(ctx, handlers.ActorOf(ctx), user.ID)
	return err
}
