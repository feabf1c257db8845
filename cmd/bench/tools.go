package main

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
)

// toolCalls has a small and a large call for each tool.
var toolCalls = []struct {
	tool         string
	small, large arguments
}{
	{"search_law", arguments{"keyword": "元号"}, arguments{"keyword": "法", "limit": 50}},
	{"get_law", arguments{"law_name": "元号法", "article": "本則"}, arguments{"law_name": "法人税法", "article": "2"}},
	{"get_toc", arguments{"law_name": "元号法"}, arguments{"law_name": "民法", "suppl": "full"}},
	{"get_law_range", arguments{"law_name": "元号法", "suppl_index": 1}, arguments{"law_name": "会社法", "part": 2, "max_chars": 120000}},
	{"search_fulltext", arguments{"keyword": "元号"}, arguments{"keyword": "規定", "limit": 30}},
	{"resolve_abbreviation", arguments{"abbr": "消法"}, arguments{"abbr": "廃棄物処理法"}},
	{"get_law_revisions", arguments{"law_name": "元号法"}, arguments{"law_name": "法人税法"}},
	{"explain_law_type", arguments{"name": "政令"}, arguments{"name": "通達"}},
	{"get_related_laws", arguments{"law_name": "元号法"}, arguments{"law_name": "金融商品取引法"}},
	{"get_article_references", arguments{"law_name": "民法", "article": "710"}, arguments{"law_name": "法人税法", "article": "2"}},
	{"verify_citations", arguments{"citations": citations(1)}, arguments{"citations": citations(50)}},
	{"list_attachments", arguments{"law_name": "元号法"}, arguments{"law_name": "建築基準法施行規則"}},
	{"get_attachment", arguments{"law_name": "国旗及び国歌に関する法律"}, arguments{"law_name": "建築基準法施行規則"}},
	{"get_law_file", arguments{"law_name": "元号法", "file_type": "xml", "save": true}, arguments{"law_name": "法人税法", "file_type": "xml", "save": true}},
	{"find_articles", arguments{"question": "元号は誰が定めますか"}, arguments{"question": strings.Repeat("取締役が会社と競業する取引をするときに必要な手続と、違反した場合の損害賠償責任を教えてください。", 4)}},
	{"compare_revisions", arguments{"law_name": "民法", "from": "2026-03-31", "to": "2026-04-01", "article": "819"}, arguments{"law_name": "法人税法"}},
	{"list_changes", arguments{"from": "2026-04-01", "to": "2026-04-01", "law_names": []string{"民法"}}, arguments{"from": "2026-04-01", "to": "2027-03-31"}},
	{"get_citing_articles", arguments{"law_name": "労働基準法", "article": "15"}, arguments{"law_name": "金融商品取引法", "article": "2"}},
	{"find_definitions", arguments{"term": "子会社", "law_name": "会社法", "article": "135"}, arguments{"term": "法"}},
	{"explain_article", arguments{"law_name": "民法", "article": "709"}, arguments{"law_name": "廃棄物処理法", "article": "14"}},
	{"read_as_applied", arguments{"law_name": "会社法", "article": "419", "paragraph": 2}, arguments{"law_name": "会社法", "article": "325"}},
	{"verify_text", arguments{"text": "民法709条に基づく。"}, arguments{"text": draft()}},
}

func citations(count int) []arguments {
	list := make([]arguments, count)
	for i := range list {
		list[i] = arguments{"law_name": []string{"民法", "会社法", "刑事訴訟法"}[i%3], "article": fmt.Sprint(1 + 7*i)}
	}
	return list
}

// draft has 1,000 citations in about 30,000 characters, which is what a command line can carry.
func draft() string {
	var text strings.Builder
	for _, c := range citations(50) {
		for paragraph := range 20 {
			fmt.Fprintf(&text, "この点については、%s第%s条第%d項の趣旨に照らして判断する。", c["law_name"], c["article"], 1+paragraph%2)
		}
	}
	return text.String()
}

func (b *bench) everyTool(ctx context.Context) error {
	if b.own != "" {
		fmt.Println("Left out: these calls name days and revisions that only the reference archive has.")
		return nil
	}
	if err := b.prepare(ctx); err != nil {
		return err
	}
	ctx, stopHTTP := context.WithCancel(ctx)
	defer stopHTTP()
	overHTTP, err := b.serveHTTP(ctx, referenceHome)
	if err != nil {
		return err
	}
	s, err := b.serve(ctx, referenceHome)
	if err != nil {
		return err
	}
	defer s.stop()
	header("Tool", "Small: stdio", "HTTP", "`--call`", "Characters", "Large: stdio", "HTTP", "`--call`", "Characters")
	for _, call := range toolCalls {
		cells := []string{"`" + call.tool + "`"}
		for _, args := range []arguments{call.small, call.large} {
			for _, send := range []transport{s.transport, overHTTP} {
				took, err := send.timed(7, callMessage(call.tool, args))
				if err != nil {
					return err
				}
				cells = append(cells, span(took))
			}
			words := []string{"--offline", "--json", "--call", call.tool}
			for name, value := range args {
				if _, plain := value.(string); !plain {
					encoded, _ := json.Marshal(value) // strings and numbers
					value = string(encoded)
				}
				words = append(words, fmt.Sprint(name, "=", value))
			}
			took, err := medianOf(3, func() error { return b.command(ctx, referenceHome, nil, words...).Run() })
			if err != nil {
				return fmt.Errorf("--call %s: %w", call.tool, err)
			}
			characters, err := s.answer(callMessage(call.tool, args), new(struct{}))
			if err != nil {
				return err
			}
			cells = append(cells, span(took), fmt.Sprint(characters))
		}
		row(cells...)
	}
	return nil
}
