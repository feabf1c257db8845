package mcp

import "fmt"

// Code is the kind of a failure. Clients branch on it.
type Code string

// The error codes of the protocol.
const (
	CodeInvalidArgument    Code = "INVALID_ARGUMENT"
	CodeInvalidArticleNum  Code = "INVALID_ARTICLE_NUM"
	CodeUnknownTool        Code = "UNKNOWN_TOOL"
	CodeOutOfScope         Code = "OUT_OF_SCOPE"
	CodeLawNotFound        Code = "LAW_NOT_FOUND"
	CodeArticleNotFound    Code = "ARTICLE_NOT_FOUND"
	CodeRangeNotFound      Code = "RANGE_NOT_FOUND"
	CodeAttachmentNotFound Code = "ATTACHMENT_NOT_FOUND"
	CodeSourceAPIError     Code = "SOURCE_API_ERROR"
	CodeSourceTimeout      Code = "SOURCE_TIMEOUT"
	CodeSourceRateLimited  Code = "SOURCE_RATE_LIMITED"
	CodeSourceUnavailable  Code = "SOURCE_UNAVAILABLE"
	CodeFileTooLarge       Code = "FILE_TOO_LARGE"
	CodeInternalError      Code = "INTERNAL_ERROR"
)

// Error is the body of a failed call. Fields without a value are left out.
type Error struct {
	Message string `json:"error"`
	Code    Code   `json:"code"`
	// Tool is filled in by the server on every INVALID_ARGUMENT.
	Tool        string   `json:"tool,omitempty"`
	Hint        string   `json:"hint,omitempty"`
	NextActions []Action `json:"next_actions,omitempty"`
	Retryable   *bool    `json:"retryable,omitempty"`
	Detail      Detail   `json:"detail,omitzero"`
}

// Detail is what someone looking into a failure needs.
type Detail struct {
	Status int     `json:"status,omitempty"`
	URL    string  `json:"url,omitempty"`
	Cause  string  `json:"cause,omitempty"`
	Bytes  int64   `json:"bytes,omitempty"`
	Issues []Issue `json:"issues,omitempty"`
}

// Issue is one fault in the arguments. Path is as in citations.0.paragraph.
type Issue struct {
	Path    string `json:"path"`
	Message string `json:"message"`
}

// Action is something the caller can do next: a tool's name, or a means such as retry_later.
type Action struct {
	Action  string `json:"action"`
	Reason  string `json:"reason"`
	Example Args   `json:"example,omitempty"`
}

// Suggest returns the action of calling a tool with those arguments.
func Suggest(tool, reason string, example Args) Action {
	return Action{Action: tool, Reason: reason, Example: example}
}

// Errorf starts an Error. The With methods complete it in place.
func Errorf(code Code, format string, a ...any) *Error {
	return &Error{Code: code, Message: fmt.Sprintf(format, a...)}
}

// Invalid is the INVALID_ARGUMENT for a fault that a schema cannot express.
func Invalid(message string, issues ...Issue) *Error {
	return &Error{Code: CodeInvalidArgument, Message: message, Detail: Detail{Issues: issues}}
}

// Internal is the INTERNAL_ERROR for an unexpected failure.
func Internal(cause string) *Error {
	return Errorf(CodeInternalError, "内部エラーが発生しました: %s", cause).
		WithHint("バグの可能性があります。再現手順を添えて GitHub issue でご報告ください").
		WithRetryable(false).WithDetail(Detail{Cause: cause})
}

func (e *Error) Error() string { return string(e.Code) + ": " + e.Message }

// WithHint says what to check next.
func (e *Error) WithHint(hint string) *Error {
	e.Hint = hint
	return e
}

// WithActions appends to next_actions.
func (e *Error) WithActions(actions ...Action) *Error {
	e.NextActions = append(e.NextActions, actions...)
	return e
}

// WithRetryable says whether the same call may succeed later.
func (e *Error) WithRetryable(retryable bool) *Error {
	e.Retryable = &retryable
	return e
}

// WithDetail sets the detail.
func (e *Error) WithDetail(detail Detail) *Error {
	e.Detail = detail
	return e
}
