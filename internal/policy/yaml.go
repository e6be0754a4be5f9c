package policy

import (
	"errors"
	"fmt"
	"strings"

	"github.com/goccy/go-yaml"
	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/lexer"
	"github.com/goccy/go-yaml/parser"
	"github.com/goccy/go-yaml/token"
)

// document walks a policy file's syntax tree. Decoding into structs would lose
// each rule's line, and would turn a param such as 010 or 1.0 into another text.
type document struct {
	name string
}

// mostDepth is twice the nesting of any valid policy.
const mostDepth = 12

// parse changes p as the text says.
func parse(text []byte, name string, p *Settings) error {
	d := &document{name: name}
	// Text pasted from a web page has no-break spaces.
	tokens := lexer.Tokenize(strings.NewReplacer("\r\n", "\n", "\u00a0", " ").Replace(string(text)))
	if err := d.checkTokens(tokens); err != nil {
		return err
	}
	file, err := parser.Parse(tokens, 0, parser.AllowDuplicateMapKey())
	if syntax, ok := errors.AsType[yaml.Error](err); ok && syntax.GetToken() != nil {
		return fmt.Errorf("%s:%d: not valid YAML: %s", name, syntax.GetToken().Position.Line, syntax.GetMessage())
	}
	if err != nil {
		return fmt.Errorf("%s: not valid YAML: %w", name, err)
	}
	seen := false
	for _, doc := range file.Docs {
		if doc.Body == nil || doc.Body.Type() == ast.DirectiveType {
			continue
		}
		if seen {
			return d.at(doc.Body, errors.New("a second YAML document starts here: remove the --- above it"))
		}
		seen = true
		if err := d.mapping(doc.Body, d.settingsKeys(p)); err != nil {
			return err
		}
	}
	return nil
}

// checkTokens names the mistakes that the parser would describe obscurely.
func (d *document) checkTokens(tokens token.Tokens) error {
	depth := 0
	for _, t := range tokens {
		switch t.Type {
		case token.InvalidType:
			if strings.Contains(t.Error, "'\t'") {
				return fmt.Errorf("%s:%d: YAML cannot be indented with tabs: use spaces", d.name, t.Position.Line)
			}
		case token.AliasType, token.AnchorType:
			return fmt.Errorf("%s:%d: YAML reads %s as an alias or anchor, which a policy cannot have: put the pattern in quotes", d.name, t.Position.Line, t.Value)
		case token.SequenceStartType, token.MappingStartType:
			depth++
		case token.SequenceEndType, token.MappingEndType:
			depth--
		}
		if depth > mostDepth {
			return fmt.Errorf("%s:%d: nested more than %d deep", d.name, t.Position.Line, mostDepth)
		}
	}
	return nil
}

func (d *document) position(node ast.Node) string {
	return fmt.Sprintf("%s:%d", d.name, node.GetToken().Position.Line)
}

// at puts node's position before err, if there is one.
func (d *document) at(node ast.Node, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: %w", d.position(node), err)
}

// text returns a single value as it was typed.
func (d *document) text(node ast.Node) (string, error) {
	switch node := node.(type) {
	case *ast.NullNode:
		if node.GetToken().Type == token.ImplicitNullType {
			return "", d.at(node, errors.New("a value is missing"))
		}
		return node.GetToken().Value, nil
	case *ast.LiteralNode:
		return strings.TrimSpace(node.Value.Value), nil
	case *ast.TagNode:
		return "", d.at(node, errors.New("YAML reads ! as a tag, which a policy cannot have"))
	case ast.ScalarNode:
		return node.GetToken().Value, nil
	}
	return "", d.at(node, errors.New("expected a single value"))
}

func (d *document) entries(node ast.Node, expected string, read func(name string, key, value ast.Node) error) error {
	mapping, ok := node.(ast.MapNode)
	if !ok {
		return d.at(node, errors.New("expected key: value pairs with "+expected))
	}
	for entry := mapping.MapRange(); entry.Next(); {
		name, err := d.text(entry.Key())
		if err == nil {
			err = read(name, entry.Key(), entry.Value())
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// mapping reads keys in any letter case, and with _ in place of -. Only rules may
// be repeated, so that suggested ones can be pasted at the end of a file.
func (d *document) mapping(node ast.Node, valid keys) error {
	seen := map[string]bool{}
	return d.entries(node, "the keys "+valid.String(), func(typed string, key, value ast.Node) error {
		name := strings.ReplaceAll(strings.ToLower(strings.TrimSpace(typed)), "_", "-")
		switch {
		case valid[name] == nil:
			return d.at(key, fmt.Errorf("unknown key %q: the keys here are %s", typed, valid))
		case seen[name] && name != "rules":
			return d.at(key, fmt.Errorf("the key %q is given twice", name))
		}
		seen[name] = true
		return valid[name](value)
	})
}

// scalar returns the reader of a key with a single value.
func scalar[T any](d *document, into *T, parse func(string) (T, error)) func(ast.Node) error {
	return func(node ast.Node) error {
		text, err := d.text(node)
		if err != nil {
			return err
		}
		*into, err = parse(text)
		return d.at(node, err)
	}
}

// list returns the reader of a key with a list. One item may stand for itself.
func list[T any](into *[]T, read func(ast.Node) (T, error)) func(ast.Node) error {
	return func(node ast.Node) error {
		items := []ast.Node{node}
		switch node := node.(type) {
		case *ast.SequenceNode:
			items = node.Values
		case *ast.NullNode:
			items = nil
		}
		for _, item := range items {
			value, err := read(item)
			if err != nil {
				return err
			}
			*into = append(*into, value)
		}
		return nil
	}
}
