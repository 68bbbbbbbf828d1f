package transcript

import (
	"strings"

	"github.com/doneyet-dev/doneyet/internal/transcript/scan"
)

// A shape is what one part of a message, or one item of a list, holds. SDKs agree
// on these few, and differ only in what they call them.
type shape uint8

const (
	unknownShape shape = iota
	noShape            // pictures, files, citations, bookkeeping
	textShape
	promptShape
	systemShape
	thoughtShape
	summaryShape
	refusalShape
	retryShape // a framework's complaint about a call or a reply
	callShape
	resultShape
	exchangeShape // a call with its result
	approvalShape // the user is asked to allow a call
	approvedShape // the user has answered that
)

// shapeOf is the table of shapes, by a part's type in any spelling. tool is set
// where the type itself says which tool was called.
func shapeOf(kind string) (s shape, tool string) {
	switch scan.Squash(kind) {
	case "text", "inputtext", "outputtext", "citationscontent", "guardcontent":
		return textShape, ""
	case "userprompt":
		return promptShape, ""
	case "systemprompt", "instruction":
		return systemShape, ""
	case "thinking", "reasoning", "reasoningcontent":
		return thoughtShape, ""
	case "compaction":
		return summaryShape, ""
	case "refusal":
		return refusalShape, ""
	case "retryprompt", "retryfeedback":
		return retryShape, ""
	case "tooluse", "servertooluse", "mcptooluse", "toolcall", "functioncall", "customtoolcall", "builtintoolcall", "servertoolcall":
		return callShape, ""
	case "localshellcall", "shellcall":
		return callShape, "shell"
	case "applypatchcall":
		return callShape, "apply_patch"
	case "computercall":
		return callShape, "computer"
	case "executablecode":
		return callShape, "execute_code"
	case "toolresult", "toolerror", "toolreturn", "builtintoolreturn", "toolresponse", "toolcallresponse", "servertoolcallresponse",
		"functionresponse", "functioncalloutput", "functioncallresult", "customtoolcalloutput", "localshellcalloutput", "shellcalloutput",
		"applypatchcalloutput", "computercalloutput", "computercallresult", "codeexecutionresult":
		return resultShape, ""
	case "mcpcall", "hostedtoolcall", "dynamictool", "toolinvocation":
		return exchangeShape, ""
	case "codeinterpretercall":
		return exchangeShape, "execute_code"
	case "websearchcall", "filesearchcall", "toolsearchcall", "imagegenerationcall":
		return exchangeShape, strings.TrimSuffix(kind, "_call")
	case "mcpapprovalrequest", "toolapprovalrequest":
		return approvalShape, ""
	case "mcpapprovalresponse", "toolapprovalresponse":
		return approvedShape, ""
	case "image", "imageurl", "inputimage", "audio", "inputaudio", "video", "file", "inputfile", "document", "documenturl", "textplain", "blob", "uri",
		"inlinedata", "filedata", "containerupload", "searchresult", "reference", "toolreference", "source", "sourceurl", "sourcedocument",
		"redactedthinking", "thoughtsignature", "cachepoint", "stepstart", "mcplisttools", "toolsearchoutput", "additionaltools", "tooladdition",
		"toolremoval", "toolavailabilitydelta", "capability", "capabilityloaddelta", "modelsettingsdelta", "instructionbaseline", "instructiondelta",
		"configurationupdate", "compactiontrigger", "currenttimereminder", "reasoningdeadline":
		return noShape, ""
	}
	switch prefix, name, _ := strings.Cut(kind, "-"); {
	case strings.HasSuffix(kind, "_tool_result"): // Anthropic has one for each of its own tools
		return resultShape, ""
	case prefix == "tool" && name != "": // Vercel's UI messages
		return exchangeShape, name
	case prefix == "data" && name != "":
		return noShape, ""
	}
	return unknownShape, ""
}

// A part is a piece of a message, or an item of a list that is no message.
type part struct {
	shape
	kind, tool string
	body       Value
}

// partOf finds a part's type: in a member, or, as Gemini and Bedrock have it, in the name of its one member.
func partOf(v Value) part {
	if v.IsString() || !v.Exists() {
		return part{shape: textShape, body: v}
	}
	p := part{body: v}
	if kind := v.Any("type", "part_kind"); kind.IsString() {
		p.kind = kind.Word()
		if p.shape, p.tool = shapeOf(p.kind); p.shape == exchangeShape && strings.HasPrefix(p.kind, "tool-") && p.tool != "" {
			p.tool = strings.TrimSpace(kind.Text(LabelLimit))[len("tool-"):] // in its own letter case
		}
		p.body = v.Get("toolInvocation").Or(v)
		return p
	}
	for name, member := range v.Members() {
		if !member.Exists() {
			continue
		}
		s, tool := shapeOf(name.Word())
		switch {
		case s == textShape && v.Get("thought").True():
			p = part{thoughtShape, "text", "", member}
		case s == textShape: // a call may yet stand beside it
			p = part{s, name.Word(), "", member}
		case s > noShape:
			return part{s, name.Word(), tool, member}
		case s == noShape:
			p.shape = max(p.shape, s)
		case p.kind == "":
			p.kind = name.Word()
		}
	}
	if p.kind == "" && v.IsObject() {
		p.shape = noShape
	}
	return p
}

// Each SDK's names for the members of a part follow.

func (p part) id() Key {
	return KeyOf(p.body.Any("tool_use_id", "tool_call_id", "call_id", "toolCallId", "callId", "toolUseId", "id"))
}

func (p part) approvalID() Key {
	return KeyOf(p.body.Any("approval_request_id", "approvalId", "id"))
}

func (p part) text(limit int) string {
	v := p.body
	if v.IsObject() {
		v = v.Any("text", "thinking", "content", "reasoningText", "reasoning", "refusal")
	}
	return TextOf(v, limit)
}

func nameOf(call Value) string {
	return call.Any("name", "toolName", "function_name", "tool_name", "tool_type", "toolType").Text(LabelLimit)
}

func argumentsOf(call Value) Value {
	return call.Any("arguments", "input", "args", "action", "operation", "queries", "code", "server_tool_call")
}

func (p part) output() Value {
	return p.body.Any("content", "output", "result", "response", "outputs", "server_tool_call_response", "error", "errorText")
}

// outcomeIn reads the verdict that an SDK records beside a result. Its word for
// success says only that the tool returned, so that counts for nothing.
func outcomeIn(v Value) Outcome {
	if problem := v.Any("error", "errorText"); problem.IsString() || problem.IsObject() {
		return Failed
	}
	for _, word := range [...]Value{v.Get("status"), v.Get("state"), v.Get("outcome"), v.Get("output").Get("type")} {
		switch word.Word() {
		case "error", "failed", "retried", "output-error", "error-text", "error-json", "outcome_failed", "outcome_deadline_exceeded":
			return Failed
		case "denied", "skipped", "output-denied", "execution-denied":
			return Denied
		}
	}
	return NoResult
}
