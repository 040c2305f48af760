"""The Unicode classes that a pattern can name, and the compiler's new signatures."""

from collections import defaultdict

import numpy as np
import regex
import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects.postgresql import INT4MULTIRANGE

revision = "0025"
down_revision = "0024"

# Each entry is one class's names, with slashes between them. The scripts are those of Unicode 16.
_CATEGORIES = """
lu/uppercaseletter ll/lowercaseletter lt/titlecaseletter lm/modifierletter lo/otherletter
mn/nonspacingmark mc/spacingmark me/enclosingmark nd/decimalnumber/digit nl/letternumber
no/othernumber pc/connectorpunctuation pd/dashpunctuation ps/openpunctuation pe/closepunctuation
pi/initialpunctuation pf/finalpunctuation po/otherpunctuation sm/mathsymbol sc/currencysymbol
sk/modifiersymbol so/othersymbol zs/spaceseparator zl/lineseparator zp/paragraphseparator
cc/control/cntrl cf/format cs/surrogate co/privateuse cn/unassigned
"""
_MAJOR_CATEGORIES = """
l/letter m/mark/combiningmark n/number p/punctuation/punct s/symbol z/separator c/other
"""
_SCRIPTS = """
common/zyyy latin/latn bopomofo/bopo inherited/qaai/zinh greek/grek coptic/copt/qaac cyrillic/cyrl
armenian/armn hebrew/hebr arabic/arab syriac/syrc thaana/thaa nko/nkoo samaritan/samr mandaic/mand
devanagari/deva bengali/beng gurmukhi/guru gujarati/gujr oriya/orya tamil/taml telugu/telu
kannada/knda malayalam/mlym sinhala/sinh thai lao/laoo tibetan/tibt myanmar/mymr georgian/geor
hangul/hang ethiopic/ethi cherokee/cher canadianaboriginal/cans ogham/ogam runic/runr tagalog/tglg
hanunoo/hano buhid/buhd tagbanwa/tagb khmer/khmr mongolian/mong limbu/limb taile/tale newtailue/talu
buginese/bugi taitham/lana balinese/bali sundanese/sund batak/batk lepcha/lepc olchiki/olck
braille/brai glagolitic/glag tifinagh/tfng han/hani hiragana/hira katakana/kana yi/yiii lisu
vai/vaii bamum/bamu sylotinagri/sylo phagspa/phag saurashtra/saur kayahli/kali rejang/rjng
javanese/java cham taiviet/tavt meeteimayek/mtei linearb/linb lycian/lyci carian/cari olditalic/ital
gothic/goth oldpermic/perm ugaritic/ugar oldpersian/xpeo deseret/dsrt shavian/shaw osmanya/osma
osage/osge elbasan/elba caucasianalbanian/aghb vithkuqi/vith todhri/todr lineara/lina cypriot/cprt
imperialaramaic/armi palmyrene/palm nabataean/nbat hatran/hatr phoenician/phnx lydian/lydi
meroitichieroglyphs/mero meroiticcursive/merc kharoshthi/khar oldsoutharabian/sarb
oldnortharabian/narb manichaean/mani avestan/avst inscriptionalparthian/prti
inscriptionalpahlavi/phli psalterpahlavi/phlp oldturkic/orkh oldhungarian/hung hanifirohingya/rohg
garay/gara yezidi/yezi oldsogdian/sogo sogdian/sogd olduyghur/ougr chorasmian/chrs elymaic/elym
brahmi/brah kaithi/kthi sorasompeng/sora chakma/cakm mahajani/mahj sharada/shrd khojki/khoj
multani/mult khudawadi/sind grantha/gran tulutigalari/tutg newa tirhuta/tirh siddham/sidd modi
takri/takr ahom dogra/dogr warangciti/wara divesakuru/diak nandinagari/nand zanabazarsquare/zanb
soyombo/soyo paucinhau/pauc sunuwar/sunu bhaiksuki/bhks marchen/marc masaramgondi/gonm
gunjalagondi/gong makasar/maka kawi cuneiform/xsux cyprominoan/cpmn egyptianhieroglyphs/egyp
anatolianhieroglyphs/hluw gurungkhema/gukh mro/mroo tangsa/tnsa bassavah/bass pahawhhmong/hmng
kiratrai/krai medefaidrin/medf miao/plrd tangut/tang nushu/nshu khitansmallscript/kits duployan/dupl
signwriting/sgnw nyiakengpuachuehmong/hmnp toto wancho/wcho nagmundari/nagm olonal/onao
mendekikakui/mend adlam/adlm
"""
_PROPERTIES = """
any ascii lc/casedletter alphabetic/alpha uppercase/upper lowercase/lower whitespace/space/wspace
emoji emojipresentation/epres extendedpictographic/extpict
"""


def _runs(characters, prefix, entries):
    """Each entry's ranges of codes. They are found in one pass, so the entries must not overlap."""
    classes = (rf"(\p{{{prefix}{entry.partition('/')[0]}}}+)" for entry in entries)
    runs = defaultdict(list)
    for run in regex.finditer("|".join(classes), characters):
        runs[entries[run.lastindex - 1]].append(run.span())
    return runs


def _classes():
    characters = np.arange(0x110000, dtype="<u4").tobytes().decode("utf-32-le", "surrogatepass")
    categories = _runs(characters, "gc=", _CATEGORIES.split())
    classes = categories | _runs(characters, "sc=", ["unknown/zzzz", *_SCRIPTS.split()])
    for major in _MAJOR_CATEGORIES.split():
        parts = (runs for entry, runs in categories.items() if entry[0] == major[0])
        classes[major] = [run for runs in parts for run in runs]
    for entry in _PROPERTIES.split():
        classes |= _runs(characters, "", [entry])
    return classes


def upgrade():
    op.create_table(
        "unicode_classes",
        sa.Column("name", sa.Text(collation="C"), primary_key=True),
        sa.Column("codes", INT4MULTIRANGE, nullable=False),
        schema="beadgrep_store",
    )
    rows = []
    for entry, runs in _classes().items():
        codes = ",".join(f"[{start},{end})" for start, end in runs)
        rows += [f"('{name}', '{{{codes}}}')" for name in entry.split("/")]
    op.execute(f"INSERT INTO beadgrep_store.unicode_classes VALUES {', '.join(rows)}")
    for function in ("pattern_tokens", "token_regex", "translate_pattern", "translate_patterns"):
        op.execute(f"DROP FUNCTION IF EXISTS beadgrep_store.{function}")
