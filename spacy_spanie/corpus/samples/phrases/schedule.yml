# A tender's dated steps. <key> is the step's field, <topic_of_step> its name and <verb> what is done.
specification_topic: |
  {入札説明書{//等/及び仕様書}/入札説明書{/等}/仕様書{/等/及び入札説明書}/設計図書{/等}/入札関係{書類/資料}/図面及び仕様書}
specification_verb: |
  {交付/交付/交付/配布/配付/閲覧/閲覧/入手/掲載/縦覧/閲覧及び{貸出/配布}/ダウンロード}
question_topic: |
  {質問{/書/書/状}/質疑{/書}/{仕様書等/入札説明書/設計図書{/等}/入札}に{関する/対する}{質問/質疑}{/書}}
question_verb: |
  {受付/受付/提出}
qualification_topic: |
  3× {競争/入札}参加資格{確認/確認/}{申請書/書類/資料/関係書類/申請}{/等}
  3× {証明書等/証明書/申請書等/申請書及び資料/入札参加{申込書/申請書/申込み/申請}/{必要/事前提出/提出}書類/適合証明書/資格審査書類/競争参加に必要な証明書等}
  {技術{/等}提案書{/等}/提案書{/等/類}/総合評価のための書類/資格審査結果通知書（写し）及び提案書}
qualification_verb: |
  {提出/提出/提出/受領/受付}
bid_topic: |
  6× 入札書
  {入札書等/入札書等/入札書及び{内訳書/工事費内訳書}/{電子入札/紙入札}による入札書/電子調達システム及び紙による入札書}
bid_verb: |
  {提出/提出/提出/受領/受領/受付/到達}
decoy_topic: |
  {参考見積書/同等品申請書/紙入札{承諾願/方式参加願/の理由書}/見本/説明会の参加申込書/{資格がない/非落札}とされた理由の説明請求/落札候補者の確認書類}
decoy_verb: |
  提出
point: |
  {期限/期限/期限/期限/締切{/日時}/日時/締め切り}
span_of_days: |
  {期間/期間/期間/期間/日時/期限}
from: |
  {から/から/から/ から /から¶/～/ ～ /より}
opens: |
  4× <opening_day>
  {公告の日/本公告の日/公告日}
# When a step closes. Each is followed by まで.
closes_at: |
  12× <closing_moment>
  <closing_day>
  <closing_day>{ /の/}<early_hour>から<closing_hour>
  <closing_day>{ /の/}午後{1/2}時{//30分}{から/から/～}<bare_hour>
closes_after: |
  6× {<opening_moment>/<opening_moment>/<opens>}<from><closing_moment>
  2× <opens><from><closing_day>
  3× <opens><from><closing_day>{までの/までの休日を除く毎日、/まで<holidays>の/ /まで¶/まで¶受付時間は/までの間、平日}<office_hours>
  <opens><from><closing_day>まで{の/¶/ }<other_hours>まで{。ただし、/¶ただし、/ ※}最終日は{/、}<closing_hour>
office_hours: |
  4× <early_hour>{から/～}<closing_hour>
  <early_hour>{から/～}<noon>{まで及び/、/及び}<after_noon>{から/～}<closing_hour>
other_hours: |
  <early_hour>{から/～}<late_hour>
holidays: |
  （{/ただし、}{土曜日、日曜日及び祝日/閉庁日/行政機関の休日{/に関する法律（昭和63年法律第91号）に定める休日}/土日祝日/休日}を除く{。/}）
until: |
  10× {/まで/まで}
  3× {までとする。/必着/まで（必着）/（郵送の場合は必着{/のこと}）/まで<holidays>/迄}
  まで{¶/}（{<noon>から<after_noon>までを除く。/システムの停止する時間を除く。}）
step: |
  8× #<named><term>::<due>{///////¶<filler>/¶<method>}
  2× #<named><term>{及び{/<verb>}場所/、場所及び方法/及び方法/・場所/等}::<due>¶<where>
  5× #<named>{<term>及び{場所/<verb>方法/<verb>場所}/<term>、場所及び方法/等//について/場所等}¶<parts>
  2× #{<named>/<named><term>及び方法/}::{<topic_of_step>は、/{入札に参加しようとする者/参加希望者}は、<topic_of_step>を}{//<system>により、}<closes>まで{に/に、/の間に}{/上記の場所に/システムにより/持参又は郵送で}<verb>{すること/する/しなければならない/できる}。
  #{<named>/<named>等}::{/入札に参加を希望する者は、}<closes>までに、<topic_of_step>{/、誓約書及び<word>}を{/上記の場所へ}<verb>すること。
  #<named><term>¶##{電子調達システム/電子入札}{による場合/の場合/により参加する場合}::<due>¶##{紙入札{/方式}/郵送/持参/郵便入札}{による場合/の場合}::<other_due>
named: |
  <topic_of_step>{の/の/}<verb>
parts: |
  3× ##{<verb>/<verb>/}<term>::<due>{/¶##{<verb>/}場所::<where>/¶##{<verb>/}場所::<where>}{/¶##{<verb>/}方法::<method>}
  ##{<verb>/}{場所/先}::<where>¶##{<verb>/}<term>::<due>{/¶##方法::<method>}
  ##<verb>方法::<method>{/<filler>}¶##<verb><term>::<due>
method: |
  <system>{による。/で送信する。/から入手できる。}{紙による場合は、上記の場所へ持参又は郵送すること。//¶<url>}
  {持参又は郵送（書留に限る。{必着/}）{/とする。}/電子メールによる。/<as_specified>}
refers_back: |
  {上記/前記/}{3/4(1)/（1）/3（1）}{に同じ。/の場所/のとおり/の担当部局}{//又は電子調達システム}
short_step_bid: |
  #{入札/入札/電子入札/入札受付/応札}{期間/締切{/日時}/期限/の締切}::<due>
short_step_question: |
  #{質問/質疑}{期限/期間/締切}::<due>{/¶仕様書等に質問があるときは、末尾の連絡先へメールで送ること。}
  #{質問/質疑}{期限/の期限}::<due>¶{仕様書/実施要項/提案書}{等/、<word>}について質問がある者は、{様式<digit>/質問状}を{メールで/上記の場所へ}提出すること。
  #{仕様書/設計図書}等に{関する質問・回答/対する質疑}¶##{受付/質疑/提出}{期間/期限}::<due>¶##回答{日/方法/期限}::<soon>{/までに掲載する。}
short_step_qualification: |
  #{入札参加の申請/参加資格の確認}{//¶参加希望者は、次のとおり申請して確認を受けること。}¶##申請{期間/期限}::<due>¶##申請方法::<method>
short_step_specification: |
  #{設計図書等の閲覧/入札説明書}{/方法及び期間}¶##{閲覧/交付}方法::<method>¶##{閲覧/交付}期間::<due>
  #契約条項を示す場所及び入札説明書を交付する場所等¶##{日時/期間}::<due>
short_step_decoy: |
  #{電子調達システムの利用/紙入札}::システムにより難い者は、理由書を<closes>までに提出し、承認を得たときに限り紙で応札できる。
# Bids and proofs that are handed in together.
together: |
  2× #{入札者に求められる義務{/等}/提出書類/入札者の義務}::{入札に参加を希望する者/入札者}は、{次に示す/以下の/(1)から(4)までの}書類を<closes>までに{「電子調達システム」により/}提出しなければならない。{/システムにより難いときは、期限までに書面で提出する。}¶##資格審査結果通知書の写し¶##下見積書{/（内訳を付ける。）}¶##入札書{（事前提出）/（事前提出）/}{/¶##委任状}
  2× #{入札書及び{提案書類/提案書等/証明書等}/提案書等・入札書/証明書等及び入札書}の{提出/受領}期限{::/::/、提出場所及び提出方法¶##提出期限::/及び提出方法¶##提出方法::<method>¶##提出期限::}<due>
postal: |
  郵送{による/の場合の}入札{/書}の{締切/〆切/受領期限}::<due>
meeting: |
  2× #<name>{日時/日時/の日時/予定日時/日/}::<when>{/¶#<name>{/の}場所::<venue>}
  4× #<name>{の/の/}<both>::<when>{¶/¶/　}<venue>
  #<name>{/の<both>}::{/<name>は、}<when>{に/から/より、}<venue>{で/において/にて}行う。
  3× #<name>{/の<both>/の<both>/について}¶##{//<name>}日時::<when>¶##{//<name>}場所::<venue>
  2× #<name>{の/}{場所及び日時/場所並びに日時/会場及び日時}{///¶<name>は以下の場所と日時に行う。<filler>}¶##{//<name>}場所::<venue>¶##{//<name>}日時::<when>
both: |
  {日時及び場所/日時及び場所/日時及び場所/場所及び日時/日時・場所/日時、場所/日時等/日時並びに場所}
venue: |
  6× ⟦<venue_keys>|{<unit_body>/<unit_body>/<unit_body>{ /　}/<building>{ /　}/}<room>⟧{////////{又は/及び}電子調達システム/（<building>）}
  2× ⟦<venue_keys>|{/<postcode> }<location>{¶/ /　}{<unit_body>/<building> /<unit_body> }<room>⟧
  ⟦<venue_keys>|<unit_body>{/ }<room>⟧¶<location>{/（<building>）}
opening_name: |
  {開札/開札/開札/開札/開札/開札/開札執行/開札予定}
bidding_and_opening_name: |
  {入札及び開札/入札及び開札/入札、開札/入札・開札/入開札/入札/入札執行/競争執行/入札書の提出及び開札}
bid_then_opening: |
  2× #{入札及び開札/入札、開札/入札執行/競争執行/入札書の提出期限及び開札/入札期間・開札}{の日時及び場所/の場所及び日時/の日程/の日時等}¶##{入札期間/入札/期間/入札書受付期間/入札書{の/}{提出/受領}期限/入札日時/入札締切}::<due>¶##開札{/日時/日時/の日時}::<when>¶##{/開札/開札の}場所::<venue>
  #入札及び開札の日時及び場所¶##<postal>¶##入札・開札::<when>{¶/　}<venue>
  #入札、開札の日時及び場所並びに入札書の提出方法¶##入札¶###入札書の提出期限::<due>¶###入札書の提出方法::<method>¶##開札¶###開札の日時::<when>¶###開札の場所::<venue>
other_meeting: |
  {{入札/入札/現場/業務/}説明会/{技術審査/プレゼンテーション/ヒアリング/現地確認/提案会}}
aside: |
  2× #{入札/現場}説明会{/の日時及び場所}::{行わない。/無/なし/開催しない。/実施しない。}
  #説明会の日時{/及び場所}::{参加を希望する者は、<soon_moment>までに連絡先を登録すること。¶<soon_moment>/<soon_moment>{ オンライン開催/}¶参加希望者は、<soon_moment>までに申し込むこと。}
  3× #<notice_of>{/日/期限}::{<soon>/<soon_moment>}{/までに通知する。/までに掲載する。/（予定）}
  #{回答の{閲覧/掲載}/公告}期間::<soon>{から/～}<soon>{/まで}
notice_of: |
  {{質問への/質疑の/質問に対する}回答/{審査/資格確認}{の/}結果{/の}通知/落札者の決定/契約締結予定/入札結果の公表}
schedule_heading: |
  {入札手続等/入札手続等/入札書の提出場所等/入札書の提出場所等/契約条項を示す場所等/{入札/競争執行}の日時及び場所等/日程/入札日程{/等}}
# A schedule as a table. ¦ parts its cells.
table_heading: |
  {#<schedule_heading>/#入札{日程/手続の日程}/別表{/１/－１}{ /¶}{入札手続に係る期限等/手続の期間等/日程}}
table_header: |
  {手続等/項目/区分/事項/入札手続}¦{期間等/期間、期日及び期限/期間・期日/日時/期間又は期日}¦{場所/場所等/場所・方法/備考/方法}
in_table: |
  #{入札書の提出期限/申請書等の提出期限/入札説明書の交付期間/開札の日時及び場所}::別表{のとおり。/に記載する。}
row_name: |
  6× <named>{///<term>}
  {「<named><term>」/<named>¶（{電子入札/様式第<digit>号/持参又は郵送}）}
row_name_bid: |
  3× <row_name>
  {入札{期間/書受付/書提出受付/の受付/書の締切/書等の提出}/入札/電子入札の期間}
row_name_question: |
  2× <row_name>
  {質問/質疑}{受付/の受付/期間}
note_mark: |
  {注<note>/（注<note>）/※<note>/注)<note>/※/*<note>}
row_days: |
  4× {///期間 /【<verb>期間】¶}<opening_day>{から/から/ から/～}{¶/¶/}<closing_day>{まで/まで/}
  <closing_day>まで
row_timed: |
  3× <opening_moment>{から/～}¶<closing_moment>{まで/}
  2× <closing_moment>{/まで}
  2× <row_days>¶{<row_hour>/（<row_hour>）}
row_hour: |
  {<closing_hour>まで/最終日は<closing_hour>まで/<office_hours>{/まで}}
row_second_line: |
  {///¶<holidays>/¶{（郵送は期間内に必着）/（<system>の稼働時間内）/（再度入札は別に通知する。）/紙入札の場合も同じ}}
row_place: |
  {<system>/<system>{/¶による}/ホームページに掲載/<department>/同上/<digit>（<digit>）/電子メール{/又はFAX}/}
row_aside: |
  <notice_of>¦{<soon>/<soon_moment>/<soon>から¶<soon>まで}{/まで}¦<row_place>
general_note: |
  {上記の期間/期間/受付時間/各手続/閲覧及び受付}{は、/については、/の時間は、}{/休日を除く/土曜日、日曜日及び祝日を除き、/<prefecture>の休日を定める条例（<past>条例第<small>号）に定める休日を除く}<office_hours>まで{/（<noon>から<after_noon>までを除く。）}{とする。/。/に限る。}
  {期限の時刻は、/最終日は、/いずれも最終日の}<closing_hour>{/まで}とする。
own_note: |
  <named>{は、/については、}{最終日の/最終日は/期間の末日の/初日の<early_hour>から最終日の}<closing_hour>まで{とする。/に行うこと。}
idle_note: |
  {<filler>/<system>は、保守のため止まることがある。/郵送する場合は書留とすること。/回答は<system>で閲覧に供する。}
