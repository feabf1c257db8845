package wording

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/houki-egov/houki-egov-mcp/mcp/research/provision"
	"github.com/houki-egov/houki-egov-mcp/mcp/research/verify"
	"github.com/houki-egov/houki-egov-mcp/mcp/source"
	"github.com/houki-egov/houki-egov-mcp/mirror/law"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/diff"
	"github.com/houki-egov/houki-egov-mcp/mirror/law/prose"
)

// reason says why a citation has its status. Its Message is "" for one that is simply found.
func reason(v verify.Verdict) Problem {
	var p Problem
	if v.Text == nil {
		p.Message = lawReason(v)
	} else {
		p = provisionReason(v)
	}
	switch {
	case v.Guessed && v.Status == verify.Ambiguous && v.Ground == verify.NoGround:
		return Problem{Message: uncheckedKinds[prose.Unnamed]}
	case v.Guessed && v.Status == verify.Ambiguous && v.Ground != verify.NoStatute:
		return Problem{Message: "法令名がはっきりしません。前後の文から推定した法令のことなら、" + p.Message}
	}
	return p
}

var uncheckedKinds = map[prose.Kind]string{
	prose.Unnamed:   "どの法令の条項かを文章から決められません。法令名を書いてください",
	prose.Former:    "改正前・廃止前の条文の引用で、当時の条文とは照合していません",
	prose.Amending:  "改正法の引用です。改正法は e-Gov に単独では収録されず、その附則は改正された法令の附則にあります",
	prose.Foreign:   "外国法・条約は e-Gov 法令検索にありません",
	prose.Bylaw:     "条例や自治体の規則は e-Gov 法令検索にありません",
	prose.Circular:  "通達・告示・指針は e-Gov 法令検索にありません",
	prose.Precedent: "判例・裁決は e-Gov 法令検索にありません",
	prose.Document:  "法令名が無く、この文書か別の文書の条項とみられます",
	prose.Unplaced:  "どの条から数えた条・項・号かを文章から決められません",
}

func lawReason(v verify.Verdict) string {
	claim, first := v.Claim, append(v.Laws[:len(v.Laws):len(v.Laws)], source.Listed{})[0]
	switch v.Ground {
	case verify.NoStatute:
		return uncheckedKinds[claim.Kind]
	case verify.UnlistedName:
		return Failed(v.Err) + "。e-Gov に接続できないため、実在するかは確かめられていません"
	case verify.LocalName:
		return fmt.Sprintf("「%s」に当たる国の法令は見つかりません。改正法や、団体・自治体の規則なら確かめられません", claim.Name)
	case verify.RunInName:
		return fmt.Sprintf("「%s」が題名の一部か、地の文の語かを決められません。%s", v.Words, setApart(claim.Tail))
	case verify.LongerTitle:
		return fmt.Sprintf("「%s」という題名の法令は見つかりません。「%s」のことなら、題名を「」で囲んでください", claim.Name, claim.Tail)
	case verify.Topic:
		return fmt.Sprintf("「%s」は法令名ではなく、主題の通称です。%s のことなら、その題名で引用してください", claim.Name, first.Title)
	case verify.OtherNumber:
		return fmt.Sprintf("%s の法令番号は%sで、%sではありません", first.Title, first.Num, claim.Number)
	case verify.OtherName:
		return fmt.Sprintf("%s は %s で、「%s」と一致しません", claim.Number, first.Title, claim.Name)
	case verify.BadID:
		return fmt.Sprintf("法令 ID %s の法令はありません。法令 ID は 129AC0000000089 のような 15 文字です", claim.Number)
	case verify.NoSuchLaw:
		return absentLaw(v)
	case verify.Unavailable:
		return "本文がミラーに無く、e-Gov からも取得できません。" + cmp.Or(Held(v.Err), Failed(v.Err))
	case verify.TooManyLaws:
		return fmt.Sprintf("e-Gov から取得する法令が、1 回の上限（%d 件）を超えました。文章を分けて確かめてください", verify.MaxLiveLaws)
	case verify.UnknownName:
		if claim.Tail != "" {
			return Failed(v.Err) + "。" + setApart(claim.Tail)
		}
	default:
	}
	return Failed(v.Err)
}

func setApart(name string) string {
	return "「" + name + "」のことなら、前の語との間に読点を入れるか、「」で囲んでください"
}

func absentLaw(v verify.Verdict) string {
	load, ok := errors.AsType[*source.LoadError](v.Err)
	if ok && load.At != "" {
		return fmt.Sprintf("%s は %s の時点の e-Gov に収録されていません", cmp.Or(load.Identity.Title, load.Identity.ID), load.At)
	}
	return fmt.Sprintf("e-Gov に %s の本文がありません", cmp.Or(v.Claim.Name, v.Claim.Number))
}

var partNames = map[prose.Part]string{prose.Proviso: "ただし書", prose.LaterPart: "後段", prose.EachItem: "号", prose.InBrackets: "括弧書"}

func provisionReason(v verify.Verdict) Problem {
	text, claim := v.Text, v.Claim
	title := text.Revision.Title
	where := title + " " + v.Found.Label()
	read := func(format string, args ...any) Problem {
		return Problem{Message: fmt.Sprintf(format, args...), Links: []Link{linkTo(text, ViewText, "条文を読めます", law.Address{Place: v.Found.Place})}}
	}
	switch v.Ground {
	case verify.Missing:
		if e, ok := errors.AsType[*provision.MissingError](v.Err); ok {
			return Missing(e)
		}
	case verify.BadNumber:
		return Problem{Message: "条・項・号の番号として読めないか、ありえない番号です"}
	case verify.NoDivision:
		return Problem{Message: title + " に" + claim.Division + "はありません", Links: []Link{Contents(text)}}
	case verify.NoArticle:
		return Problem{Message: title + " のどの条のことかが書かれていません"}
	case verify.SupplNotHeld:
		return Problem{Message: title + " に、" + claim.SupplNumber + "の附則は収録されていません"}
	case verify.NoPart:
		return read("%sに%sはありません", where, partNames[claim.Part])
	case verify.RowNotRead:
		return read("%sはありますが、表の中の号までは確かめていません", where)
	case verify.JoinedDigits:
		return Problem{Message: fmt.Sprintf("%s の%sではなく、項の丸囲みが落ちた%sのことかもしれません", title, claim.Label(), v.Correction.Label())}
	case verify.Struck:
		return Problem{Message: where + "は削除されています"}
	case verify.OtherCaption:
		p := read("%s %sの見出しは%sで、（%s）ではありません", title, v.Found.Place.Label(), v.Words, claim.Bracket)
		if v.Correction != nil {
			p.addf("%sのこととみられます", v.Correction.Label())
		}
		return p
	case verify.OtherWords:
		return read("%sに「%.60s」という文言はありません", where, v.Words)
	case verify.WordsNearby:
		return read("「%.60s」は %sではなく、同じ条の別の項にあります", v.Words, where)
	default:
	}
	return timeReason(v)
}

// timeReason words the grounds that compare two days.
func timeReason(v verify.Verdict) Problem {
	switch v.Ground {
	case verify.FormerText:
		return Problem{Message: fmt.Sprintf("%sによる改正前（%s 時点）の条文で確かめました", v.Claim.Before, v.Text.At)}
	case verify.RepealedSince:
		return Problem{Message: fmt.Sprintf("%s は %s より後に廃止・失効しました", v.Then.Revision.Title, v.Then.At)}
	case verify.NoTextThen:
		p := Problem{Message: "この番号の条項は今もありますが、書かれた日の条文を得られないため、同じ規定かは確かめていません"}
		if held := Held(v.Err); held != "" {
			p.addf("%s", held)
		}
		return p
	case verify.Amended:
		return amended(v)
	default:
		return Problem{}
	}
}

func amended(v verify.Verdict) Problem {
	then := fmt.Sprintf("%s 時点の %s ", v.Then.At, v.Then.Revision.Title)
	comparison := Link{View: ViewComparison, Label: "新旧対照を見られます", Law: v.Text.Identity.ID, From: v.Then.Revision.ID, To: v.Text.Revision.ID}
	if v.Trail == nil {
		return Problem{Message: then + v.Claim.Division + "は、その後の改正で題名か番号が変わりました", Links: []Link{Contents(v.Text)}}
	}
	comparison.Address.Place = v.Trail.End.Place
	p := Problem{Message: then + v.Found.Label(), Links: []Link{comparison}}
	if v.Found.Kind == law.Article {
		p.Message += law.Caption(v.Found.Provision)
	}
	if v.Status == verify.Changed {
		p.Message += "は、"
		for _, step := range slices.Backward(v.Trail.Steps) {
			if step.Kind == diff.Modified || step.Reworded {
				p.Message += AmendedOn(step.Span)
				break
			}
		}
		p.Message += "文言が変わりました"
		return p
	}
	p.Message += "は、" + departures(v.Trail.Steps)
	if v.Trail.Reworded {
		p.addf("文言も変わっています")
	}
	if v.Trail.Gone {
		p.Links = []Link{*ReadRevision(v.Then.Revision, v.Found.Address)}
	}
	return p
}
