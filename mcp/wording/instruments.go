package wording

import "github.com/houki-egov/houki-egov-mcp/mirror/law"

// Instrument is a kind of legal instrument, as explain_law_type describes it.
type Instrument struct {
	Name         string   `json:"name"`
	Aliases      []string `json:"aliases,omitempty"`
	LawTypeCode  law.Type `json:"law_type_code,omitempty"`
	EnactingBody string   `json:"enacting_body"`
	Rank         int      `json:"hierarchy_rank"`
	Level        string   `json:"level"`
	// The two flags say what is possible. Where that depends on a delegation,
	// the condition beside the flag says so.
	Binds            bool   `json:"binds_citizens"`
	BindingCondition string `json:"binding_condition,omitempty"`
	Penalties        bool   `json:"can_set_penalties"`
	PenaltyCondition string `json:"penalty_condition,omitempty"`
	// OnEGov says whether this server's other tools can read such texts.
	OnEGov      bool          `json:"on_egov"`
	Description string        `json:"description"`
	Examples    []string      `json:"examples"`
	Sources     []Publication `json:"sources"`
	Notes       []string      `json:"notes,omitempty"`
}

// Publication is where texts can be read. URL is empty if there is no single site.
type Publication struct {
	Label string `json:"label"`
	URL   string `json:"url"`
}

// EGovSearch is where the laws that this server reads are published.
var EGovSearch = Publication{"e-Gov法令検索", "https://laws.e-gov.go.jp/"}

// unranked is the rank of what is no source of law.
const unranked = 99

// Instruments describes every kind of legal instrument.
func Instruments() []Instrument {
	const delegated = "義務を課し、権利を制限するには法律の委任が要る"
	return []Instrument{
		{
			Name: "憲法", Aliases: []string{"日本国憲法"}, LawTypeCode: law.Constitution,
			EnactingBody: "国民", Rank: 1, Level: "national", Binds: true, OnEGov: true,
			BindingCondition: "直接に拘束するのは主に国家権力で、私人の間には民法 90 条などを通じて及ぶ",
			Description:      "国の最高法規で、これに反する法律や命令は効力を持たない（憲法 98 条 1 項）。改正には、各議院の総議員の 3 分の 2 以上の賛成による発議と、国民投票での過半数の賛成が要る（96 条）。",
			Examples:         []string{"日本国憲法"},
			Sources:          []Publication{{EGovSearch.Label, EGovSearch.URL + "law/321CONSTITUTION"}},
		},
		{
			Name: "法律", LawTypeCode: law.Act,
			EnactingBody: "国会", Rank: 2, Level: "national", Binds: true, Penalties: true, OnEGov: true,
			Description: "唯一の立法機関である国会が議決する（憲法 41 条、59 条）。国民の権利を制限し、義務を課すことができる。刑罰には法律の根拠が要る（31 条）。",
			Examples:    []string{"民法", "労働基準法", "消費税法"},
			Sources:     []Publication{EGovSearch},
		},
		{
			Name: "政令", Aliases: []string{"施行令", "CabinetOrder"}, LawTypeCode: law.CabinetOrder,
			EnactingBody: "内閣", Rank: 3, Level: "national", Binds: true, Penalties: true, OnEGov: true,
			BindingCondition: delegated + "（内閣法 11 条）",
			PenaltyCondition: "法律が特に委任した場合に限る（憲法 73 条 6 号）",
			Description:      "法律を実施するため、または法律の委任を受けて内閣が定める命令（憲法 73 条 6 号）。委任の範囲を超えた定めは無効になる。",
			Examples:         []string{"消費税法施行令", "会社法施行令", "労働安全衛生法施行令"},
			Sources:          []Publication{EGovSearch},
			Notes:            []string{"法律の「政令で定める」の中身は、多くはその法律の施行令にある。"},
		},
		{
			Name: "省令", Aliases: []string{"府令", "内閣府令", "施行規則", "MinisterialOrdinance"}, LawTypeCode: law.MinisterialOrdinance,
			EnactingBody: "各省の大臣（内閣府令は内閣府の長である内閣総理大臣）", Rank: 4, Level: "national", Binds: true, Penalties: true, OnEGov: true,
			BindingCondition: delegated + "（国家行政組織法 12 条 3 項）",
			PenaltyCondition: "法律の委任がある場合に限る（国家行政組織法 12 条 3 項）",
			Description:      "法律や政令を施行するため、またはその委任を受けて大臣が定める命令（国家行政組織法 12 条）。手続、様式、技術基準などの細目を受け持つ。",
			Examples:         []string{"労働基準法施行規則", "会社計算規則", "労働安全衛生規則"},
			Sources:          []Publication{EGovSearch},
			Notes: []string{
				"府令（内閣府令）は内閣府の所掌事務について定める命令で、省令と同格である。",
				"題名が「規則」で終わっても省令であることが多い。種別は法令番号で見分ける。",
			},
		},
		{
			Name: "規則", LawTypeCode: law.Rule,
			EnactingBody: "最高裁判所、衆議院と参議院、会計検査院、人事院その他の委員会、地方公共団体の長と委員会",
			Rank:         4, Level: "national", Binds: true, Penalties: true, OnEGov: true,
			BindingCondition: "委員会の規則で" + delegated + "。議院規則は主に議院の内部を規律する",
			PenaltyCondition: "委員会の規則は法律の委任がある場合に限る（国家行政組織法 13 条 2 項）。地方公共団体の長の規則は 5 万円以下の過料まで（地方自治法 15 条 2 項）",
			Description:      "性質の違う複数の法形式に共通する名前。国の委員会などの規則、最高裁判所規則（憲法 77 条）、議院規則（58 条 2 項）、地方公共団体の規則（地方自治法 15 条）がある。",
			Examples:         []string{"人事院規則一四―七（政治的行為）", "民事訴訟規則", "衆議院規則"},
			Sources:          []Publication{EGovSearch, {"裁判所、各議院、各地方公共団体のサイト", ""}},
			Notes: []string{
				"hierarchy_rank、level、on_egov は国の委員会などの規則についての値である。地方公共団体の規則は国の法令に反することができず、e-Gov には無い。",
				"最高裁判所規則は、name に「最高裁判所規則」を渡すと説明する。「○○法施行規則」の多くは省令である。",
			},
		},
		{
			Name: "条例", EnactingBody: "地方公共団体の議会", Rank: 5, Level: "local", Binds: true, Penalties: true,
			BindingCondition: "原則としてその地方公共団体の区域の中に限る",
			PenaltyCondition: "2 年以下の拘禁刑、100 万円以下の罰金、拘留、科料、没収、または 5 万円以下の過料まで（地方自治法 14 条 3 項）",
			Description:      "地方公共団体が法律の範囲内で定める自主法（憲法 94 条）。国の法令に反しない限り、義務を課し、地方自治法 14 条 3 項の上限まで罰則を置ける。",
			Examples:         []string{"東京都暴力団排除条例", "各市町村の税条例"},
			Sources:          []Publication{{"各地方公共団体の例規集", ""}},
			Notes:            []string{"e-Gov には無いので、このサーバーでは読めない。"},
		},
		{
			Name: "告示", EnactingBody: "大臣、委員会、庁の長官その他の公の機関", Rank: 6, Level: "national", Binds: true,
			BindingCondition: "法令の委任を受けてその内容を補う告示に限る。事実を知らせるだけの告示は拘束しない",
			Description:      "公の機関が決定や事実を広く知らせる形式（国家行政組織法 14 条 1 項）。法的な効力があるかは、法令の委任の有無によって告示ごとに決まる。",
			Examples:         []string{"食品、添加物等の規格基準", "診療報酬の算定方法"},
			Sources:          []Publication{{"官報", "https://www.kanpo.go.jp/"}, EGovSearch, {"所管する府省のサイト", ""}},
			Notes:            []string{"e-Gov で読めるのは、告示の根拠になる法令である。告示の本文は官報か所管する府省のサイトで確かめる。"},
		},
		{
			Name: "訓令", EnactingBody: "上級の行政機関", Rank: unranked, Level: "agency-internal",
			Description: "上級の行政機関が、所管の機関や職員に職務について出す命令（国家行政組織法 14 条 2 項）。行政の内部でだけ効力を持つ。",
			Examples:    []string{"各府省の行政文書管理規則"},
			Sources:     []Publication{{"各府省のサイト", ""}},
			Notes:       []string{"通達との境目ははっきりせず、同じ内容がどちらの形でも出される。"},
		},
		{
			Name: "通達", Aliases: []string{"基本通達", "取扱通達"}, EnactingBody: "上級の行政機関", Rank: unranked, Level: "agency-internal",
			Description: "上級の行政機関が、法令の解釈や運用を所管の機関に示すもの（国家行政組織法 14 条 2 項）。国民も裁判所も拘束しないが、行政はこれに従って動くので、実務への影響は大きい。",
			Examples:    []string{"消費税法基本通達", "所得税基本通達"},
			Sources: []Publication{
				{"国税庁 法令解釈通達", "https://www.nta.go.jp/law/tsutatsu/"},
				{"厚生労働省 法令等データベースサービス", "https://www.mhlw.go.jp/hourei_db/"},
				{"安全衛生情報センター", "https://www.jaish.gr.jp/"},
			},
			Notes: []string{"e-Gov には無いので、このサーバーでは読めない。"},
		},
		{
			Name: "通知", EnactingBody: "行政機関", Rank: unranked, Level: "agency-internal",
			Description: "行政機関が、個別の事柄について他の機関や関係者に伝える文書。それ自体に法的な拘束力は無い。",
			Examples:    []string{"改正法の施行通知", "地方公共団体への技術的助言"},
			Sources:     []Publication{{"各府省のサイト", ""}},
		},
		{
			Name: "勅令", LawTypeCode: law.ImperialOrder,
			EnactingBody: "天皇（大日本帝国憲法の下）", Rank: 3, Level: "national", Binds: true, Penalties: true, OnEGov: true,
			BindingCondition: "今も効力を持つものに限る",
			PenaltyCondition: "法律としての効力を持つものと、法律の委任があるものに限る",
			Description:      "大日本帝国憲法の下で天皇が発した命令。新たに作られることは無いが、一部は政令と同じ効力を持って残り、政令で改正されている。",
			Examples:         []string{"予算決算及び会計令", "健康保険法施行令", "物価統制令"},
			Sources:          []Publication{EGovSearch},
			Notes:            []string{"物価統制令のように、ポツダム宣言の受諾に伴って発せられ、法律としての効力を持つものもある。"},
		},
		{
			Name: "条約", EnactingBody: "内閣（締結には国会の承認が要る）", Rank: 2, Level: "national", Binds: true,
			BindingCondition: "そのまま国内に適用できる規定に限る。ほかは実施のための法律を通じて及ぶ",
			Description:      "国と国との文書による合意（憲法 73 条 3 号、98 条 2 項）。公布によって国内でも効力を持つ。",
			Examples:         []string{"日米租税条約", "国際物品売買契約に関する国際連合条約"},
			Sources:          []Publication{{"外務省", "https://www.mofa.go.jp/"}},
			Notes:            []string{"hierarchy_rank は法律と同じ値だが、通説では憲法に劣り、法律に優先する。"},
		},
		{
			Name: "最高裁判所規則", Aliases: []string{"裁判所規則"}, EnactingBody: "最高裁判所", Rank: 4, Level: "judicial", Binds: true,
			BindingCondition: "裁判の手続に関わる範囲に限る",
			Description:      "訴訟の手続、弁護士、裁判所の内部規律、司法事務処理について最高裁判所が定める（憲法 77 条）。法律と食い違うときは法律が優先する、というのが通説である。",
			Examples:         []string{"民事訴訟規則", "刑事訴訟規則"},
			Sources:          []Publication{{"裁判所", "https://www.courts.go.jp/"}},
		},
	}
}
