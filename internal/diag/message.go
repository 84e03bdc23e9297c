// Package diag holds the messages that a run gives its user, and helps to word them.
package diag

// The levels of a Message.
const (
	Info    = "info"
	Warning = "warning"
	Error   = "error"
)

// Message converts to and from cache.Message, which has the same fields.
type Message struct {
	Level string `json:"level"`
	File  string `json:"file,omitempty"`
	Line  int    `json:"line,omitempty"`
	ID    string `json:"id,omitempty"`
	Text  string `json:"text"`
}
