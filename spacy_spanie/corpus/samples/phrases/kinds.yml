# Documents that follow a tender, and documents that have nothing to do with one.
announced_before: |
  <recent>{付けで/付けで/付で/に}{公告/入札公告/公示}{した/しました/を行った}
correction: |
  3× ⟦?kind|{訂正公告/訂正公告/変更公告/入札公告の{訂正/変更/一部訂正}{/について}/入札公告（{訂正/変更}）/正誤表/{入札/開札}{日程/期日}の{変更/延期}{/について/のお知らせ}}⟧¶{<announced_before>/<recent>付けの}{入札公告/次の一般競争入札/下記の案件}{を/について、}{次のとおり/下記のとおり/一部を}⟦?kind|{訂正/訂正/変更}{します/する/いたします}⟧。¶<signed>¶<named_subject>¶<changes>{//¶#その他::上記のほかに変更はない。}<contact_line>
  {⟦?kind|入札公告の{訂正/変更}について⟧¶/}<signed>¶<announced_before>「⟦bid_subject|<subject>⟧」{について/に誤りがあったので}、次のとおり⟦?kind|{訂正/変更}します⟧。{/¶記}¶<changes><contact_line>
signed: |
  <dateline>¶<signature>
named_subject: |
  #<title_heading>::<marked_title>{////¶#{/当初の}公告日::<recent>}
contact_line: |
  {/¶#<asked>::<contact>/¶#<asked>::<unit><phones>}
changes: |
  4× #{訂正内容/変更内容/訂正事項/訂正箇所}¶<old_label>{/ /¶}<old_dates>¶<new_label>{/ /¶}<new_dates>
  #{訂正内容/変更内容}¶<new_label>{/ /¶}<new_dates>¶<old_label>{/ /¶}<old_dates>
  4× <each_change>
  #{訂正内容/訂正箇所}::{仕様書/数量/設計書}の{一部/記載}¶<old_label> <thing> <small>台¶<new_label> <thing> <small>台
change: |
  4× #<name>¶<old_label>{/ /　}<old>{¶/¶/ }<new_label>{/ /　}<new>
  #<name>¶<new_label> <new>¶<old_label> <old>
  2× #<name>::<old>{ → /→/ ⇒ /¶→ }<new>
  2× {#<name>::/#<name>中/#<name>を、}{「<old>」を「<new>」に{改める/訂正する/変更する}。/<old>から<new>に{変更/延期}する。}
  #<name>::<new>（{変更前/訂正前/当初}{：/ }<old>）
changed_bid_deadline: |
  {入札書の{提出/受領}期限/入札{締切日時/期限}}
changed_opening_datetime: |
  開札{の日時/日時}
changed_qualification_deadline: |
  {申請書等/証明書等/参加申請書}の提出期限
changed_question_deadline: |
  質問{/書}の{受付/提出}期限
changed_procurement_end: |
  {履行/納入}期限
cancellation: |
  3× ⟦?kind|{入札中止公告/入札{中止/取止め/取消}{/のお知らせ/の公告}/入札{/公告}の{中止/取消し/取りやめ/取下げ}{/について}/取消公告/中止公告}⟧¶<announced_before>{次の/下記の}{一般競争入札/入札/案件}{は、/について、/を}{/都合により}<called_off>。¶<signed>¶<named_subject>{/¶#{中止する/当初の/予定していた}{開札の日時/入札書の提出期限/入札日}::<soon_moment>}{/¶#{中止の/取消しの/}理由::<reason>}{//¶#その他::改めて公告する予定である。}<contact_line>
  {⟦?kind|{お知らせ/公告/入札の中止について}⟧¶/}<signed>¶<announced_before>「⟦bid_subject|<subject>⟧」{に係る/の}入札{/（<soon>開札予定）}は、<reason>、<called_off>。<contact_line>
called_off: |
  ⟦?kind|{中止します/中止する/中止とします/取りやめます/取り止める/取り消します/取り下げます/執行を中止いたします}⟧
reason: |
  {{仕様書/設計書/積算}に誤りがあったため/仕様を見直す必要が生じたため/参加者がいないため/予算の都合のため}
award: |
  3× ⟦?kind|{落札者等の公示/落札者等の{公示/公告}/{入札/開札/落札}結果{/の公表/について/のお知らせ/表}/落札者の決定について/契約{の締結/結果}について/入札{/結果}調書}⟧¶{/次のとおり⟦?kind|{落札者等について公示します/落札者を決定したので{公告/公表}する/入札の結果をお知らせします}⟧。¶}<signed>¶<named_subject>¶<outcome>
  ⟦?kind|{入札結果/落札情報/契約の公表}⟧¶<named_subject>¶<outcome>¶<signed>
outcome: |
  #{落札決定日/契約{/締結}日/{入札/開札}日}::<recent>¶#⟦?kind|{落札者/落札者の氏名及び住所/落札業者/契約の相手方}⟧::<company>{/（<prefecture><street>）/¶<prefecture><street>}¶#⟦?kind|{落札{価格/金額}/契約金額}⟧::<amount>{/¶<price>/¶<price>}{/¶#{契約方式/入札方式}::一般競争入札}{/¶#入札公告日::<recent>}{//¶入札者 第１回 結果¶<company> <amount> 落札¶<company> <amount>}
other: |
  3× <request_for_comments>
  4× {<prose_title>¶/}<prose>{¶¶/¶}<prose>{/¶¶<prose>}{/¶¶<prose>}
  2× <call>
  2× <bill>
  2× <agreement>
  <minutes>
  2× <invitation>
  <letter>
  {<advert>/<english>}
request_for_comments: |
  ⟦?kind|{意見招請/意見招請/資料提供招請}に関する公示⟧¶次のとおり⟦?kind|{{調達{物品/役務}の/調達に関する}仕様書案{ができた/の作成が完了した}ので、{これに対する/仕様書案への}意見を招請します/{物品/役務}の導入を予定しているので、資料の提供を招請します}⟧。¶<today>¶<ministry><bureau>長 <person>¶{/◎調達機関番号 0<small> ◎所在地番号 <small>¶}#調達内容¶#<code>¶##{購入等件名/借入物品/調達件名}及び数量::<subject> 一式¶#⟦?kind|{意見/資料}の提出方法⟧¶##⟦?kind|{意見/資料}の提出期限⟧::<soon_moment>{/（郵送は必着）}¶##提出先::<postcode> <location> <ministry><department> <tel><phone>¶#仕様書案の交付¶##交付期間::<today>から<soon>まで¶##交付場所::<system>{/¶#仕様書案の説明会::<soon_moment>}{/¶#Summary¶##Time limit for comments: 5:00 PM <small> July 2026}
prose_title: |
  ⟦?kind|{<theme>について/「<theme>」の{公募/募集/開催/公表}について/お知らせ/報道発表/<topic>{ニュース/だより/の手引き}}⟧
prose: |
  ⟦?kind|<sentence>⟧<sentence>{/<sentence>}
sentence: |
  3× {本事業/この制度/本プログラム/今回の公募}{は/では}、<theme>を{目的として/目指し/踏まえ}、{<topic>分野の研究開発/<theme>に取り組む企業や大学/<things>の導入}{を支援します/に対して助成します/の費用の一部を補助します/を推進しています}。
  2× {<corporation>{/（以下「<latin>」という。）}/<municipality>/<company>}は、{<theme>/下記の事業}の{実施者/提案/参加者/受入機関}を{広く/}{公募/募集}{します/いたします}{。/ので、希望する方は御応募ください。}
  2× {近年、/我が国では、/また、/なお、/今後は、}<topic>{や<topic>/}の{重要性が高まって/技術が急速に進んで/課題が指摘されて}おり、<theme>が{期待されて/求められて}います。
  {応募/提案/申請}{の受付/の締切}は<soon_moment>{です/に締め切りました}。{公募要領/様式}は{こちら/ウェブサイト}{を御覧ください/から入手できます}。
  2× {/<word>、}<word>{は/が/を/の}<word>{で/に/と}<word>{しました/です/されています/してください/だった/になります}。
call: |
  ⟦?kind|{<year>度/}{「<theme>」/<theme>事業}{補助金の{公募/募集}{/要領}/研究課題の公募/助成金の御案内/に関する意見募集{/（パブリックコメント）}}⟧¶<today>¶<corporation>¶<prose>¶#{募集/公募/受付}期間::<today>から<soon_moment>まで¶#{対象者/応募資格}::<filler>¶#{補助上限/助成額}::<amount>¶#<asked>::<department> <tel><phone>
bill: |
  ⟦?kind|{請求書/御請求書/見積書/御見積書/納品書/領収書/注文書/発注書/検収書}⟧¶{No./{請求/伝票/注文}番号 }<small><small>¶{発行日 /}<today>¶<company> 御中¶{件名 <things><action>/下記のとおり{御請求/お見積り/納品}申し上げます。}¶⟦?kind|{{御請求/合計/御見積/請求}金額/小計}⟧ <amount>{/（税込）}¶{品名 数量 単価 金額¶<thing> <digit> <amount> <amount>¶/}{お支払期限/有効期限/納期} <soon>¶{納品場所 <prefecture><street>¶/振込先 <proper>銀行 普通 <small><small><small>¶}<postcode> <location>¶<company>¶<tel><phone>
agreement: |
  ⟦?kind|{{建物/土地/駐車場/事務所}賃貸借契約書/{業務委託/売買/雇用/保守/秘密保持/工事請負}契約書/覚書/協定書/利用規約/就業規則}⟧¶{<company>（以下「甲」という。）と<company>（以下「乙」という。）は、次のとおり契約する。¶/}第1条 ⟦?kind|{甲は乙に/賃貸人は賃借人に/委託者は受託者に}{次の物件を賃貸する/<thing>の<word>を委託する/<things>を売り渡す}⟧。¶{名称 <building>¶所在地 <prefecture><street>¶/}第2条 {契約期間/期間は、} <soon>から<midway>まで{/とする。}¶第3条 {賃料/代金/報酬}は{月額/}<amount>とし、{毎月末日/<soon>}までに支払う。¶{第4条 <filler>¶/}<today>¶{甲/賃貸人} <company>{/ 代表取締役 <person>}
minutes: |
  ⟦?kind|{第<digit>回/定例/臨時}{取締役会/株主総会/理事会/<topic>{委員会/審議会}}{/ }{議事録/会議録/議事要旨}⟧¶#{/開催}日時::<soon_moment>¶#場所::<room>¶#{出席者::<person>、<person>/議題::<theme>について}¶⟦?kind|{議長/事務局}{は、/から}<theme>{を説明し/について報告があり}⟧、{異議なく承認された/意見を交換した}。{/<filler>}¶#次回::<soon_moment>¶<today>¶<company>
invitation: |
  <today>¶{会員/関係者/保護者/お客様}各位¶{<company>/<proper>商工会議所/<facility>}¶⟦?kind|{<topic>/<theme>}{セミナー/研修会/講演会/説明会/フェア/懇親会}{開催/}の{ご案内/お知らせ}⟧¶{/<sentence>¶}#日時::<soon_moment>{/から}¶#{場所/会場}::<facility><room>¶{#{参加費/定員}::{無料/<small>名}¶/}#申込{期限/締切}::<soon_moment>まで¶#<asked>::{/<postcode> <location>¶}<department> <tel><phone>
letter: |
  <today>¶<company> <person> 様¶⟦?kind|{{移転/休業/価格改定/工事/断水/人事異動}の{お知らせ/ご連絡}/{送付状/通知書/報告書/依頼書}}⟧¶{拝啓 時下ますます御清栄のこととお喜び申し上げます。/いつもお世話になっております。}¶<prose>¶{#期間::<soon>から<soon>まで¶/}{敬具/よろしくお願いいたします。/以上}
advert: |
  ⟦?kind|{職員/スタッフ/会計年度任用職員}{募集/採用試験}{/のお知らせ/案内}⟧¶#{職種/仕事内容}::<thing>の<word>¶#勤務{地/場所}::<facility>¶#{雇用/任用}期間::<soon>から<midway>まで¶#給与::<amount>¶#応募{締切/期限}::<soon>¶<tel><phone>
english: |
  ⟦?kind|{INVOICE/Service Agreement/Meeting notes/Press release/Dear customer,}⟧¶{This agreement is made between <latin> Inc. and <latin> Ltd./Thank you for your order of <small> July 2026./The team reviewed the plan and agreed on the next steps.}¶{Total due: $<small>0.00/The term is two years from the date above./Please call us with any questions.}
