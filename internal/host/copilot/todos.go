package copilot

import (
	"slices"
	"strings"

	"github.com/doneyet-dev/doneyet/internal/transcript"
)

// todosInSQL follows the statements with which Copilot CLI's agent keeps its list
// in a table. One that is too involved to follow empties the list, since an item
// wrongly taken to be open would send the agent back.
func todosInSQL(query string) *transcript.TodoEdit {
	var edit *transcript.TodoEdit
	for _, statement := range sqlStatements(query) {
		table := slices.Index(statement, "todos")
		verb := statement[0]
		if table < 0 || table > 4 || !slices.Contains([]string{"insert", "replace", "update", "delete", "drop"}, verb) {
			continue
		}
		if edit == nil {
			edit = &transcript.TodoEdit{Mode: transcript.MergeTodos}
		}
		var items []transcript.TodoItem
		switch rest := statement[table+1:]; verb {
		case "insert", "replace":
			items = sqlRows(rest)
		case "update":
			items = sqlUpdate(rest)
		case "delete":
			items = sqlChosen(rest, transcript.Deleted)
		}
		if edit.Items = append(edit.Items, items...); items == nil {
			return &transcript.TodoEdit{Mode: transcript.ReplaceTodos}
		}
	}
	return edit
}

// sqlStatements splits SQL into lower-case words, single marks, and strings, which keep their opening quote.
func sqlStatements(query string) (statements [][]string) {
	var tokens []string
	for rest := query + ";"; rest != ""; {
		n := len(rest) - len(strings.TrimLeftFunc(rest, func(r rune) bool {
			return r == '_' || r >= '0' && r <= '9' || r|0x20 >= 'a' && r|0x20 <= 'z'
		}))
		switch {
		case n > 0:
			tokens = append(tokens, strings.ToLower(rest[:n]))
		case rest[0] == '\'':
			for n = 1; n < len(rest) && (rest[n] != '\'' || strings.HasPrefix(rest[n:], "''")); n++ {
				if rest[n] == '\'' {
					n++
				}
			}
			tokens = append(tokens, "'"+strings.ReplaceAll(rest[1:n], "''", "'"))
			n++
		case rest[0] == ';' && len(tokens) > 0:
			statements, tokens = append(statements, tokens), nil
		case rest[0] > ' ' && rest[0] != ';':
			tokens = append(tokens, rest[:1])
		}
		rest = rest[min(max(n, 1), len(rest)):]
	}
	return statements
}

// sqlList reads "(a, b)", where each member is one token.
func sqlList(tokens []string) (members, rest []string) {
	for i := 0; i+2 < len(tokens) && (tokens[i] == "(" && i == 0 || tokens[i] == "," && i > 0); i += 2 {
		members = append(members, strings.TrimPrefix(tokens[i+1], "'"))
		if tokens[i+2] == ")" {
			return members, tokens[i+3:]
		}
	}
	return nil, nil
}

// sqlRows reads "(columns) VALUES (row), (row)".
func sqlRows(tokens []string) (items []transcript.TodoItem) {
	columns, rest := sqlList(tokens)
	for len(rest) > 0 {
		var row []string
		if row, rest = sqlList(rest[1:]); len(row) != len(columns) {
			return nil
		}
		cell := func(column string) string {
			if i := slices.Index(columns, column); i >= 0 {
				return transcript.Own(row[i], transcript.LabelLimit)
			}
			return ""
		}
		items = append(items, transcript.TodoItem{ID: cell("id"), Content: cell("title"), Status: transcript.TodoStatus(cell("status"))})
	}
	return items
}

// sqlUpdate reads "SET status = 'done' WHERE ...".
func sqlUpdate(tokens []string) []transcript.TodoItem {
	where := slices.Index(tokens, "where")
	if where < 0 {
		return nil
	}
	status := ""
	if i := slices.Index(tokens[:where], "status"); i >= 0 {
		if i+2 >= where || !strings.HasPrefix(tokens[i+2], "'") {
			return nil
		}
		status = transcript.TodoStatus(tokens[i+2][1:])
	}
	return sqlChosen(tokens[where:], status)
}

// sqlChosen gives a status to the rows of "WHERE id = 'a'" or "WHERE id IN ('a', 'b')".
func sqlChosen(tokens []string, status string) (items []transcript.TodoItem) {
	if len(tokens) < 4 || tokens[0] != "where" || tokens[1] != "id" {
		return nil
	}
	ids, rest := []string{strings.TrimPrefix(tokens[3], "'")}, tokens[4:]
	if tokens[2] == "in" {
		ids, rest = sqlList(tokens[3:])
	} else if tokens[2] != "=" {
		return nil
	}
	if len(rest) > 0 {
		return nil
	}
	for _, id := range ids {
		items = append(items, transcript.TodoItem{ID: transcript.Own(id, transcript.LabelLimit), Status: status})
	}
	return items
}
