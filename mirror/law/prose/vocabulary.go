package prose

var (
	// adverbs are words of running text that stand before a name with no particle between.
	adverbs = wordsOf(`本件 上記 前記 下記 後記 前述 後述 前掲 先述 上述 当該 現行 現在 現状 改正 改正後 場合 結果 原則 通常 一方 他方 反面 以上 以下 以後 以降
		従来 実際 直接 当然 別途 本来 元来 元々 今回 今般 今後 近年 同時 同様 一応 一見 一切 結局 依然 当初 従前 至急 早速 再度 適宜 随時 常時 即時 都度 是非 到底 勿論 無論
		根拠 参照 参考 出典 条文 法条 該当 所謂 乃至 実務上 法律上 契約上 形式上 事実上 理論上 解釈上 条文上 判例上 性質上 手続上 税務上 法文上 文言上 実質上 原則上 規定上
		当社 弊社 貴社 御社 同社 原告 被告 控訴人 被控訴人 上告人 被上告人 申立人 相手方 被告人 裁判所 判例 通説 全て 違反
		請求権 規定 問題 主張 判決 所論 論旨 前示 叙上 前叙 右記 左記 前出 上掲 原審 一審 本訴 反訴 本判決 判示 畢竟 要件 効果 趣旨 事由 義務 類推 適用 準用 根拠法 根拠条文
		毎日 毎週 毎月 毎年 毎期 毎回 先日 本日 昨日 今日 後日 翌日 当日 同日 先週 今週 先月 今月 来月 翌月 昨年 今年 本年 来年 翌年 同年 当期 前期 今期 最近 将来 以前 以来
		前回 次回 今度 先般 過日 当面 当分 普段 通例 本当 絶対 多分 大抵 大体 一度 一旦 一律 一部 全部 各自 各々 逐一 順次 極力 最低限 他面 半面`)
	// adverbial make an adverb of a longer word: 契約締結後, 退職時, 運用上. Titles have notAdverbial.
	adverbial    = wordsOf("後 時 上 中")
	notAdverbial = wordsOf("臨時 戦時 戦後 海上 陸上 水上 地上 向上 集中")
	// particles do so only as a whole word: 海上保険法 is not 保険法 after 上.
	particles = wordsOf("右 左 該 新 現 各 又 尚 且 及 並 即 約 例 注 他 際 間 後 時 中 上 等 為 故 点 旨 国 今 即 甲 乙 丙 日本 日本国 関連 関係 適用 準用 法令 法律")

	formerMarks  = wordsOf("旧 改正前 改正前の 廃止前 廃止前の 従前の 当時の 改正以前の 改正前における 施行前の 制定前の 削除前の 廃止された 改正前は 改正前は、 改正前には 改正前では かつての かつては 明治 帝国")
	presentMarks = wordsOf("現行 現行の 現 新 改正後 改正後の 現在の")
	foreignMarks = wordsOf(`ドイツ フランス アメリカ イギリス スイス イタリア オランダ スペイン オーストリア オーストラリア カナダ ロシア シンガポール タイ ベトナム インド
		インドネシア フィリピン マレーシア ブラジル 米国 英国 中国 韓国 台湾 香港 合衆国 共和国 民国 連邦 欧州 EU 州 独逸 仏蘭西 西独 ローマ`)

	// titleEndings are names that many other titles end with. Of the names of two characters, all but
	// the codes are taken to be so too: the 消法 of 差別解消法.
	titleEndings = wordsOf("保険法 会社法 銀行法 負担法 信託法 医師法 図書館法")
	codes        = wordsOf("民法 刑法 憲法")

	subordinates = wordsOf("施行令 施行規則 施行細則")
	lawEndings   = wordsOf("法 法律 政令 省令 府令 勅令 施行令 施行規則 令")
	// notLaws end as a law's name does.
	notLaws = wordsOf(`方法 手法 違法 適法 合法 不法 用法 文法 技法 療法 寸法 製法 工法 作法 無法 語法 話法 論法 算法 指令 号令 辞令 法令
		定額法 定率法 原価法 低価法 持分法 平均法 先出法 直接法 間接法 還元法 比較法 比例法 個別法 簡便法 原則法 勉強法 学習法 解法`)
	// procedures are those of them that may head a private document with articles.
	procedures = wordsOf("方法 手法 法令")
	// kindsOfLaw name no one law unless a provision follows.
	kindsOfLaw = wordsOf(`司法 立法 公法 私法 税法 商法 命令 国内法 国際法 特別法 一般法 準拠法 実体法 手続法 判例法 慣習法 強行法 日本法 外国法`)
	// unbound are names that say only what kind of law is meant.
	unbound   = wordsOf("法 令 則 規 法律 政令 省令 府令 本法 当法 新法 現行法 該法 本令 新令 規則")
	sameAct   = wordsOf("同法 同法律")
	sameOrder = wordsOf("同令 同政令 同省令 同府令")
	sameRule  = wordsOf("同規則 同則")
	// ruleOwners have a 規則 of their own, whatever the text calls so.
	ruleOwners  = wordsOf("原告の 被告の 控訴人の 会社の 当社の 同社の 組合の 市の 県の 町の 村の")
	phraseTails = wordsOf("法律 政令 省令 府令 規則 措置法 特例法 通則法")
	// joiners hold the words of a title together, and doubtful are those that seldom precede one.
	joiners  = wordsOf("の に を と び びに な する ための のための するための に関する における に係る に伴う による に対する を定める との への からの 等の を図るための を図るために を推進するための")
	doubtful = wordsOf("の 保有する における に係る に伴う に対する に関する")

	otherEndings = []ending{
		{Bylaw, wordsOf("条例 条例施行規則 県規則 市規則 都規則 区規則 町規則 村規則")},
		{Circular, wordsOf("通達 告示 通知 指針 ガイドライン 要綱 要領 基準 訓令 基通")},
		{Foreign, wordsOf("条約 議定書 憲章 人権規約 自由権規約 社会権規約 宣言 GDPR CISG")},
		{Document, wordsOf("契約 契約書 規約 約款 定款 規程 細則 内規 協定 協定書 協約 覚書 合意書 誓約書 会則 学則 社則 就業規則 本規則 当規則 本則 条項 特約 別紙 ポリシー 規定集 規範 綱領 コード マニュアル 請書 念書 遺言書 証書 判決 主文 草案 試案 法案 法律案 改正案")},
	}
)

// ending is the last words of the names of one kind of source.
type ending struct {
	Kind
	words
}
