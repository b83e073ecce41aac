package layout

import (
	"net/http"

	"rollcall/service/message"
)

var statusTitles = map[int]message.Message{
	http.StatusBadRequest:            message.New("Bad request"),
	http.StatusUnauthorized:          message.New("Unauthorized"),
	http.StatusForbidden:             message.New("Forbidden"),
	http.StatusNotFound:              message.New("Not found"),
	http.StatusMethodNotAllowed:      message.New("Method not allowed"),
	http.StatusConflict:              message.New("Conflict"),
	http.StatusRequestEntityTooLarge: message.New("Request entity too large"),
	http.StatusTooManyRequests:       message.New("Too many requests"),
	http.StatusServiceUnavailable:    message.New("Service unavailable"),
}

func statusTitle(status int) message.Message {
	if title, ok := statusTitles[status]; ok {
		return title
	}
	return message.New("Internal server error")
}
