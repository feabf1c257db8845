package law

import (
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// Narrow turns full-width letters, digits, dashes, tildes and spaces into ASCII, and trims the
// result. It keeps case, brackets and kana, so it is narrower than NFKC.
func Narrow(s string) string { return strings.TrimSpace(strings.Map(narrow, s)) }

func narrow(r rune) rune {
	switch {
	case r >= '０' && r <= '９', r >= 'Ａ' && r <= 'Ｚ', r >= 'ａ' && r <= 'ｚ':
		return r - '０' + '0'
	case r == '－', r == '‐', r == '‑', r == '–', r == '—', r == '―', r == '−':
		return '-'
	case r == '～', r == '〜':
		return '~'
	case r == '　':
		return ' '
	}
	return r
}

// FoldRune maps a character to the one that stands for it in a search: Narrow's mapping, lower
// case, today's kanji for the old forms, and large kana for small (older laws print によつて).
func FoldRune(r rune) rune { return foldWith(foldTable(), r) }

// Fold applies FoldRune to every character, so the nth character of the result is the nth of s.
func Fold(s string) string {
	var out strings.Builder
	out.Grow(len(s))
	table := foldTable()
	done := 0 // few characters change, so the runs between them are copied whole
	for i, r := range s {
		if folded := foldWith(table, r); folded != r {
			out.WriteString(s[done:i])
			out.WriteRune(folded)
			done = i + utf8.RuneLen(r)
		}
	}
	out.WriteString(s[done:])
	return out.String()
}

func foldWith(table *[1 << 16]uint16, r rune) rune {
	if uint32(r) < 1<<16 && table[r] != 0 {
		return rune(table[r])
	}
	return r
}

var foldTable = sync.OnceValue(func() *[1 << 16]uint16 {
	var table [1 << 16]uint16
	for _, span := range [][2]rune{{'A', 'Z'}, {'‐', '―'}, {'−', '−'}, {'　', '〜'}, {'－', '～'}} {
		for r := span[0]; r <= span[1]; r++ {
			if folded := narrow(r); folded < utf8.RuneSelf {
				table[r] = uint16(unicode.ToLower(folded))
			}
		}
	}
	pairs := []rune(smallKana + oldKanji)
	for i := 0; i < len(pairs); i += 2 {
		table[pairs[i]] = uint16(pairs[i+1])
	}
	// Compatibility ideographs hold the old forms of 神, 社, 者 and others.
	for r := rune(0xF900); r <= 0xFAFF; r++ {
		if plain, _ := utf8.DecodeRuneInString(norm.NFC.String(string(r))); plain < 1<<16 {
			table[r] = uint16(foldWith(&table, plain))
		}
	}
	return &table
})

// Typed removes what a keyboard or a paste adds without showing it: decomposed accents and voicing
// marks, zero-width characters, and variation selectors.
func Typed(s string) string {
	return strings.Map(func(r rune) rune {
		if unicode.In(r, unicode.Cf, unicode.Variation_Selector) {
			return -1
		}
		return r
	}, norm.NFC.String(s))
}

// Pairs of a variant and the character that it folds to.
const (
	smallKana = "ぁあぃいぅうぇえぉおっつゃやゅゆょよゎわァアィイゥウェエォオッツャヤュユョヨヮワヵカヶケ"
	oldKanji  = "亞亜惡悪壓圧圍囲爲為醫医壹壱稻稲飮飲隱隠營営榮栄衞衛驛駅悅悦閱閲圓円緣縁艷艶鹽塩奧奥應応橫横歐欧毆殴黃黄溫温穩穏" +
		"假仮價価畫画會会壞壊懷懐繪絵槪概擴拡殼殻覺覚學学嶽岳樂楽渴渇勸勧卷巻寬寛歡歓罐缶觀観關関陷陥顏顔巖巌歸帰氣気龜亀" +
		"僞偽戲戯犧犠舊旧據拠擧挙虛虚峽峡挾挟敎教狹狭鄕郷曉暁區区驅駆勳勲薰薫徑径惠恵揭掲溪渓經経繼継莖茎螢蛍輕軽鷄鶏藝芸" +
		"擊撃缺欠儉倹劍剣圈圏檢検權権獻献硏研縣県險険顯顕驗験嚴厳戶戸吳呉娛娯效効廣広恆恒鑛鉱礦鉱號号國国黑黒濟済碎砕齋斎" +
		"劑剤歲歳櫻桜册冊雜雑參参慘惨棧桟產産蠶蚕贊賛殘残絲糸齒歯兒児辭辞濕湿實実舍舎寫写釋釈壽寿收収從従澁渋獸獣縱縦肅粛" +
		"處処緖緒敍叙尙尚奬奨將将涉渉燒焼稱称證証乘乗剩剰壤壌孃嬢條条淨浄狀状疊畳讓譲釀醸囑嘱觸触寢寝愼慎眞真盡尽圖図粹粋" +
		"醉酔隨随髓髄數数樞枢瀨瀬聲声靜静齊斉稅税攝摂竊窃說説絕絶專専戰戦淺浅潛潜纖繊踐践錢銭禪禅曾曽雙双壯壮搜捜插挿巢巣" +
		"爭争瘦痩總総莊荘裝装騷騒增増臟臓藏蔵卽即屬属續続墮堕體体對対帶帯滯滞臺台瀧滝擇択澤沢脫脱單単擔担膽胆團団彈弾斷断" +
		"癡痴遲遅晝昼蟲虫鑄鋳廳庁徵徴聽聴敕勅鎭鎮遞逓鐵鉄轉転點点傳伝黨党盜盗燈灯當当鬪闘德徳獨独讀読屆届內内繩縄貳弐惱悩" +
		"腦脳霸覇廢廃拜拝賣売麥麦發発髮髪拔抜晚晩蠻蛮祕秘濱浜甁瓶拂払佛仏倂併竝並變変邊辺邉辺辨弁瓣弁辯弁舖舗步歩穗穂寶宝" +
		"豐豊沒没飜翻每毎萬万滿満麵麺默黙彌弥藥薬譯訳豫予餘余與与譽誉搖揺樣様謠謡來来賴頼亂乱覽覧龍竜兩両獵猟綠緑淚涙壘塁" +
		"勵励禮礼隸隷靈霊齡齢曆暦歷歴戀恋鍊錬爐炉勞労樓楼郞郎錄録灣湾戾戻銳鋭靑青淸清姬姫兔兎塡填剝剥頰頬"
)
