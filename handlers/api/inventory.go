package api

import (
	"context"

	"rollcall/service"
)

// wholeInventory reads all the pages of an inventory into one result.
func (a *API) wholeInventory(ctx context.Context, request service.InventoryRequest) (*service.InventoryResult, error) {
	request.Limit = "1000"
	whole, err := a.Service.Inventory(ctx, request)
	for err == nil && whole.Next != nil {
		request.After = *whole.Next
		var page *service.InventoryResult
		if page, err = a.Service.Inventory(ctx, request); err == nil {
			whole.Names, whole.Next = append(whole.Names, page.Names...), page.Next
		}
	}
	return whole, err
}
