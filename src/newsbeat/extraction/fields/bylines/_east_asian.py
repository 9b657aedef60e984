"""Chinese, Japanese and Korean bylines, which stand in datelines and brackets, with no spaces to mark their words."""

import re
from collections.abc import Iterator

from newsbeat.text.lazy_patterns import compile_lazily

_HAN, _KANA, _HANGUL = "\u3400-\u9fff々", "\u3041-\u30fa\u30fc", "\uac00-\ud7af"

_CHINESE_SURNAMES = frozenset(
    "王李张張刘劉陈陳杨楊黄黃赵趙吴吳周徐孙孫马馬朱胡郭何高林罗羅郑鄭梁谢謝宋唐许許韩韓冯馮邓鄧曹彭曾肖蕭萧田董袁潘于蒋蔣蔡余杜叶葉"
    "程苏蘇魏吕呂丁任沈姚卢盧姜崔钟鍾谭譚陆陸汪范金石廖贾賈夏韦韋付傅方白邹鄒孟熊秦邱江尹薛闫閻阎段雷侯龙龍史陶黎贺賀顾顧毛郝龚龔邵"
    "万萬钱錢严嚴覃武戴莫孔向汤湯常温溫康施文牛樊葛邢安齐齊易乔喬伍庞龐颜顏倪庄莊聂聶章鲁魯岳翟殷詹申欧歐耿关關兰蘭焦俞左柳甘祝包宁"
    "寧尚符舒阮柯纪紀梅童凌毕畢单單季裴霍涂成苗谷盛曲翁冉骆駱蓝藍路游辛靳管柴蒙鲍鮑华華喻祁蒲房滕屈饶饒解牟艾尤阳时穆农司卓古吉缪简"
    "簡车项连連芦麦麥褚娄窦戚岑景党宫费費卜冷晏席卫米柏宗瞿桂全佟应臧闵苟邬边卞姬师和仇栾隋商刁沙荣巫寇桑郎甄丛仲虞敖巩明佘池查麻苑"
    "迟邝官封谈匡鞠惠荆乐冀郁胥南班储原栗燕楚鄢劳谌奚皮粟冼蔺楼盘满闻厉伊仝区郜海阚花权强帅屠豆朴盖练廉禹井祖漆巴丰支卿国狄平计索宣"
    "晋相初门云容敬来扈晁芮都普阙浦戈伏鹿薄邸雍辜羊乌母裘亓修邰赫杭况那宿鲜印逯隆茹诸战慕危洪賴赖"
)
# A Japanese surname nearly always has one of these among its first two characters.
_IN_JAPANESE_SURNAMES = frozenset(
    "田山川藤井木村野本中原島嶋崎﨑松小大高髙橋林森池石岡沢澤谷佐伊加吉渡辺邊斎斉齋清水阿前後長近坂遠青西福太三金竹和上内柴酒宮横安工"
    "丸今河武杉増平千久岩桜菅市古浜濱北南東関堀服矢秋荒星黒永尾浅片飯成栗伊須吉江望土熊篠奥根菊萩富神榊白赤牧細畑植越米倉塚広羽日相稲"
)
_KOREAN_SURNAMES = frozenset(
    "김이박최정강조윤장임한오서신권황안송류전홍고문양손배백허유남심노하곽성차주우구민진지엄채원천방공현함변염여추도소석선설마길연위표"
    "명기반라왕금옥육인맹제모탁국어은편용예경봉사부가복태목형피두감음빈동온호범좌팽승간상갈계나"
)
_FROM_KANA_ON = re.compile("[^\x00-\u3040]").search
_NAME_AND_PLACE = re.compile(r"(\w{2,3})[/／]\w{2,6}報導").fullmatch
_NO_CHINESE_NAME = re.compile(
    "[报報网網社台部站员員者讯訊电電]$|报道|報導|[采採]访|了解|[获獲]悉|[从從在的]|^[周週][一二三四五六日末]$"
).search
_NO_JAPANESE_NAME = re.compile(
    "[県市町区社部局省庁略版面年月日円]$|新聞|通信|写真|撮影|提供|編集|本文|取材|記[事者]|中略|共同|時事"
).search
_NO_KOREAN_NAME = re.compile(
    "[부팀국과는을를]$|뉴스|일보|신문|경제|사진|전문|선임|인턴|수습|객원|시민|명예|기자|방송|문화|정치|국제|연예"
).search
# Ranges this wide are slow to compile.
_CHINESE = compile_lazily(
    rf"(?<!摄影)(?<!攝影)(?<![图圖][/／])(?:[记記]者|特派[员員]|撰稿人?|(?<![{_HAN}])文(?=[/／|｜丨]))(?![会會])[\s:：/／|｜丨]*+"
    rf"(?P<names>[{_HAN}]{{2,14}}+(?:[\s、，,]++[{_HAN}]{{2,14}}+){{0,7}})(?P<after>\s*+(?:[/／]\s*[摄攝图圖]|[摄攝]|\d|[，。：“（(](?![^）)]*@)))?"
)
_JAPANESE = compile_lazily(
    rf"[（(【〔](?:[^（(【〔）)】〕]{{1,20}}[＝=／・])?(?P<names>[{_HAN}]{{1,4}} ?[{_HAN}{_KANA}]{{1,4}}"
    rf"(?:、[{_HAN}]{{1,4}} ?[{_HAN}{_KANA}]{{1,4}}){{0,5}})[）)】〕]"
)
_JAPANESE_JOB = compile_lazily(
    r"(?:\w{0,8}(?:編集委員|論説委員|解説委員|特派員|ライター|ジャーナリスト))[ ・](\w{1,4} ?\w{1,4})|"
    r"(?:\w{2,10} (?=\w{3}))?(\w{1,3} ?\w{1,4}?) ?(?:記者|編集委員|特派員)"
)
_KOREAN = compile_lazily(
    rf"(?<![{_HANGUL}])(?P<names>(?:[{_HANGUL}]{{2,4}}[ ·ㆍ,]{{1,2}}){{0,5}}?[{_HANGUL}]{{2,4}}?) ?"
    rf"(?:[{_HANGUL}]{{0,4}}전문|선임|인턴|수습|객원|시민|대)? ?(?:기자|특파원|논설위원|통신원)(?![{_HANGUL}])"
)
_SCRIPT = compile_lazily(f"[{_HAN}{_KANA}{_HANGUL}]")


def is_east_asian(text: str) -> bool:
    return not text.isascii() and bool(_FROM_KANA_ON(text) and _SCRIPT.search(text))


def reporters_in(text: str) -> list[str]:
    """Those whom a text calls its reporters, less the photographers."""
    if (titled := _JAPANESE_JOB.fullmatch(text)) and is_japanese_name(name := titled[1] or titled[2]):
        return [name]
    if (placed := _NAME_AND_PLACE(text)) and has_a_surname(placed[1]):
        return [placed[1]]
    if "者" in text or "文" in text or "特派" in text or "撰稿" in text:
        return [name for found in _CHINESE.finditer(text) for name in _chinese(found)]
    return [name for found in _KOREAN.finditer(text) for name in _korean(found)]


def _chinese(found: re.Match[str]) -> Iterator[str]:
    after = (found["after"] or "").strip()
    if after[-1:] in tuple("摄攝图圖，。：“（(") or found["names"].endswith(("摄", "攝", "摄影", "攝影")):
        return
    words = re.split(r"[\s、，,]+", found["names"])
    if after:  # as in 記者王小明台北25日電, the place and the day may follow with no space
        words[-1] = words[-1][:3] if len(words[-1]) > 4 else words[-1][:2] if len(words[-1]) == 4 else words[-1]
    for word, following in zip(words, [*words[1:], ""], strict=True):
        name = word.removesuffix("报道").removesuffix("報導").removesuffix("報道")
        is_a_place = (name != word or following in ("报道", "報導", "報道")) and word is not words[0] and len(name) == 2
        longest = 4 if name.startswith(("欧阳", "歐陽", "司马", "上官", "诸葛", "皇甫")) else 3
        if not 2 <= len(name) <= longest or name[0] not in _CHINESE_SURNAMES or _NO_CHINESE_NAME(name):
            return
        if not (is_a_place and name.endswith(tuple("京海州圳港北南门安都汉庆津"))):
            yield name


def _korean(found: re.Match[str]) -> list[str]:
    if "사진" in found.string[max(0, found.start() - 5) : found.end("names")]:
        return []
    names: list[str] = []
    for word in reversed(re.split("[ ·ㆍ,]+", found["names"])):
        usual = len(word) == 3 or (len(word) == 2 and not names) or word.startswith(("남궁", "황보", "제갈", "선우"))
        if usual and word[0] in _KOREAN_SURNAMES and not _NO_KOREAN_NAME(word):
            names.insert(0, word)
        elif names:
            break
    return names


def signers_of(text: str) -> list[str]:
    """The names in the brackets with which a Japanese story opens or closes, as in 【パリ＝山田花子】."""
    opening = _JAPANESE.match(text) if text[0] in "【〔" else None
    closing = _JAPANESE.fullmatch(text, max(0, *map(text.rfind, "（(【〔"))) if text[-1] in "）)】〕" else None
    if closing and closing.start() and text[closing.start() - 1] not in "。」 ":
        closing = None  # a reading or an aside within a sentence
    found = opening or closing
    if not found or "写真" in found[0] or "撮影" in found[0]:
        return []
    names = [name.removesuffix("記者") for name in found["names"].split("、")]
    return names if all(map(is_japanese_name, names)) else []


def is_japanese_name(name: str) -> bool:
    return 3 <= len(name) <= 7 and not _IN_JAPANESE_SURNAMES.isdisjoint(name[:2]) and not _NO_JAPANESE_NAME(name)


def is_a_japanese_pair(first: str, second: str) -> bool:
    """Whether two words are a surname and a given name, and not two Chinese or Korean people."""
    if (
        min(len(first), len(second)) == 1
        or "々" in first
        or (len(first) == 2 and _IN_JAPANESE_SURNAMES.issuperset(first))
    ):
        return True
    return not (second[0] in _CHINESE_SURNAMES or second[0] in _KOREAN_SURNAMES)


def has_a_surname(name: str) -> bool:
    if name[0] in _KOREAN_SURNAMES:
        return len(name) == 3 and not _NO_KOREAN_NAME(name)
    return (name[0] in _CHINESE_SURNAMES and len(name) <= 3 and not _NO_CHINESE_NAME(name)) or is_japanese_name(name)
