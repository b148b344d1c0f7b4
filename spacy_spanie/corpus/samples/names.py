"""Made-up Japanese names, addresses and tender titles."""

from .markup import Dice

PREFECTURES = """北海道 青森県 岩手県 宮城県 秋田県 山形県 福島県 茨城県 栃木県 群馬県 埼玉県 千葉県
東京都 神奈川県 新潟県 富山県 石川県 福井県 山梨県 長野県 岐阜県 静岡県 愛知県 三重県 滋賀県 京都府
大阪府 兵庫県 奈良県 和歌山県 鳥取県 島根県 岡山県 広島県 山口県 徳島県 香川県 愛媛県 高知県 福岡県
佐賀県 長崎県 熊本県 大分県 宮崎県 鹿児島県 沖縄県"""
NAME_KANJI = "山川田中島本井村松原野木林石岡宮高小大上下北南西東長浜沢谷橋森藤池竹花岩崎坂戸内平白青吉津江津津"
GIVEN_NAMES = (
    "太郎 一郎 健 誠 浩二 直樹 和彦 裕子 恵 美穂 由美子 修 隆志 学 洋平 明 真理 俊介 陽子 聡"
)
OFFICES = """地方{整備局/法務局/検察庁/裁判所/気象台/環境事務所/運輸局} {労働/国税/財務/農政/防衛/森林管理/経済産業}局
{河川/国道/港湾/土木/空港/ダム管理}事務所 {税関/刑務所/少年院/検疫所/警察本部/海上保安部/森林管理署/駐屯地}
{大学/高等専門学校/医療センター/病院/研究所/試験場/博物館} {水道局/教育委員会/広域連合/企業団/市役所/町役場}"""
FACILITIES = """{合同/第２/本/分/南}庁舎 {小/中/高等}学校 {浄水/下水処理/排水機/ポンプ/運動/試験}場 {図書/体育/公民/資料}館
{給食/研修/保健/技術/清掃/防災}センター {宿舎/住宅/団地/倉庫/基地/公園/港/トンネル/大橋/出張所/支所/支部/観測所/地区}"""
THINGS = """空調設備 照明器具 受変電設備 非常用発電機 エレベーター 消防用設備 給排水管 屋上防水 外壁 舗装 護岸 法面
橋梁 トイレ 駐車場 フェンス ボイラー 監視カメラ 電話交換機 無線機 複合機 サーバ パソコン ネットワーク機器 プリンター
ソフトウェア ライセンス ウェブサイト 基幹システム データベース 公用車 トラック 巡視艇 除雪車 コピー用紙 トナー 封筒
事務用品 什器 書架 作業服 防寒衣 寝具 医薬品 検査試薬 診療材料 精米 牛乳 食肉 非常食 重油 灯油 ガソリン 都市ガス
電気 電力 顕微鏡 分析装置 測定器 ドローン 広報誌 パンフレット 報告書 教材 樹木 産業廃棄物 古紙 汚泥 水質 地質 騒音
交通量 健康診断 職員研修 窓口 警備 給食 公文書 統計 アンケート 会議 式典 人材育成 地域振興 脱炭素 観光 防災 福祉"""
ACTIONS = """{の/}{購入/買入/調達/製造/印刷/賃貸借/借上/リース/修理/修繕/更新/交換/供給/売払/設置/納入}{///契約/業務/単価契約}
{改修/補修/新築/解体/撤去/整備/更新/設置/改良/復旧/長寿命化/耐震補強/塗装}{/等/その他/ほか}工事
{保守/点検/保守点検/清掃/運用支援/運営/管理/収集運搬/処分/設計/測量/調査/検討/作成/入力/派遣/輸送}{業務/業務委託/委託/作業/役務/請負契約/等業務/}
{に関する/に係る/における/のための}{調査研究/実態調査/実証事業/支援業務/検討業務/単価契約/請負業務}{//の委託/の請負}
{ほか/外/他}{2/3/5/12/28}{点/件/品目}{/購入/の購入/買入/の製造}"""
KATAKANA = "アイウエオカキクケコサシスセソタチツテトナニネノハフマミメモラリルレロンーーガグジズダドバブパプ"
# The first level of JIS X 0208, for names that no list would hold.
COMMON_KANJI = bytes(
    b for r in range(0xB0, 0xCF) for c in range(0xA1, 0xFF) for b in (r, c)
).decode("euc_jp")


def proper(dice: Dice) -> str:
    """A place or family name."""
    return "".join(dice.choices(COMMON_KANJI if dice.chance(0.25) else NAME_KANJI, k=2))


def person(dice: Dice) -> str:
    name = proper(dice) + dice.say("{ /　/}") + dice.word(GIVEN_NAMES)
    return " ".join("".join(name.split())) if dice.chance(0.2) else name


def region(dice: Dice) -> str:
    if dice.chance(0.5):
        return proper(dice)
    return (
        dice.word(PREFECTURES)[:-1] if dice.chance(0.7) else dice.word("東北 関東 中部 近畿 九州")
    )


def office(dice: Dice) -> str:
    prefix = dice.say(
        "{/////国立/独立行政法人/国立研究開発法人/{総務/法務/財務/環境/防衛/国土交通}省}"
    )
    return prefix + region(dice) + dice.word(OFFICES)


def facility(dice: Dice) -> str:
    return region(dice) + dice.word(FACILITIES)


def department(dice: Dice) -> str:
    return dice.say(
        "{/{総務/管理/企画/財務/事業}部{/ }}{会計/総務/経理/契約/財政/管財/施設/調達}課"
        "{//{/ }{契約/用度/経理/調達/管理}{/第一/第２}{係/班/担当/グループ}}"
    )


def staff(dice: Dice) -> str:
    names = proper(dice) + dice.say("{//、" + proper(dice) + "/・" + proper(dice) + "}")
    return dice.say(f"{{ {names}/　担当{{ /：}}{names}/（担当：{names}）/ {person(dice)}}}")


def street(dice: Dice) -> str:
    """An address below the prefecture."""
    town = dice.say(
        f"{proper(dice)}{{市/市/市中央区/区/郡{proper(dice)}町}}{{//大字}}{proper(dice)}"
    )
    a, b, c = dice.randint(1, 9), dice.randint(1, 40), dice.randint(1, 30)
    numbers = (
        f"{{{a}丁目{b}番{c}号/{'一二三四'[a % 4]}丁目{b}番{c}号/{a}-{b}-{c}/{a}{b}番地{{/{c}}}}}"
    )
    return town + dice.say("{/町}" + numbers)


def title(dice: Dice, year: str) -> str:
    """What a tender is for. `year` is spelt like 令和8年."""
    site = dice.choice([facility, facility, office, proper])(dice)
    things = [_thing(dice) for _ in range(dice.choice([1, 1, 1, 2, 2, 3]))]
    subject = (
        "".join(thing + dice.say("{///及び/・/用/等/の}") for thing in things[:-1]) + things[-1]
    )
    if dice.chance(0.08):
        body = f"{site}で使用する{dice.word('電気 電力 ガス 燃料')}{dice.say('{/の購入/の供給}')}"
    else:
        where = site + dice.say("{//// /における/ほか２施設/構内/の}") if dice.chance(0.6) else ""
        if dice.chance(0.06):
            where = f"{office(dice)}{dice.say('{、/及び}')}{office(dice)}{dice.say('{/における}')}"
        action = dice.word(ACTIONS) if dice.chance(0.92) else ""
        body = where + (f"「{subject}」" if dice.chance(0.04) and action else subject) + action
    if dice.chance(0.35):
        body = year + dice.say("度{/// /　/上期/第３四半期分}") + body
    elif dice.chance(0.06):
        body = dice.say("{Ｒ８/R7/第12号/市道３号線/No.{4/27}/（仮称）}{/ }") + body
    if dice.chance(0.18):
        body += f"（{dice.word(f'その２ 第{{1/２}}{{期/工区/回}} 単価契約 {year}度 {site} {_thing(dice)}')}）"
    return body


def _thing(dice: Dice) -> str:
    kind = dice.random()
    if kind < 0.08:
        return "".join(dice.choices(KATAKANA, k=dice.randint(3, 8)))
    if kind < 0.13:
        letters = "".join(dice.choices("ABCDEFGHIKLMNOPRSTUV", k=dice.randint(2, 6)))
        return letters + dice.say("{//-{3/20/X}/型/ }") + dice.word(THINGS)
    if kind < 0.3:
        return "".join(dice.choices(COMMON_KANJI, k=dice.randint(2, 4))) + dice.word(
            "機 器 装置 材 用品 等"
        )
    return dice.word(THINGS)
