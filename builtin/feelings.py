"""Rare and slang words for feelings, with plain words that mean the same.

A model that sees such a word alone goes by its spelling, and puts "livid" beside "living". Those
that the texts have get a row, which is drawn towards the plain words. The list is model-written.
"""

_GROUPS = {
    "furious angry": "livid irate incensed infuriated infuriating infuriates fuming seething "
    "apoplectic indignant wrathful maddening enraging outraged pissed riled",
    "annoyed irritated": "miffed peeved irked irks irksome vexed vexing exasperated exasperating "
    "aggravated aggravating aggravates disgruntled displeased annoys irritates frustrates "
    "galling galled rankled nettled grumpy cranky resentful resents",
    "annoyed ugh": "argh aargh arg grr ughh urgh ffs smh dammit damnit goddammit sheesh",
    "disgusted hate": "loathe loathed loathes loathing detest detested detests abhor abhorred "
    "despise despised despises",
    "disgusted sick": "repulsed revolted sickened sickens nauseated nauseating grossed appalled "
    "appalling disgusts yuck yuk ew eww ick",
    "delighted happy": "overjoyed elated ecstatic euphoric jubilant exultant exhilarated chuffed "
    "gleeful blissful joyful joyous gladdened heartened rapturous enraptured tickled giddy",
    "excited thrilled": "stoked psyched hyped amped enthused enthralled yay woohoo hooray hurrah "
    "hurray yippee",
    "love adore": "adores adored adoring smitten besotted luv luvs enamored enamoured cherish",
    "grateful relieved": "thankful appreciative gratified phew whew reassured",
    "disappointed sad": "bummed bummer gutted dismayed disheartened disheartening crestfallen "
    "dejected deflated underwhelmed disillusioned dissatisfied unsatisfied discouraged "
    "demoralized dispirited letdown disappoints",
    "sad miserable": "heartbroken despondent forlorn bereft inconsolable distraught saddened "
    "saddens sorrowful mournful glum morose downcast downhearted woeful anguished homesick "
    "tearful teary weepy heartsick heartbreaking",
    "embarrassed ashamed": "mortified mortifying humiliated abashed chagrined sheepish remorseful "
    "regretful regretting",
    "terrified scared": "petrified spooked freaked panicky aghast terrifies frightens affrighted "
    "creeped dreading dreads",
    "worried anxious": "apprehensive jittery antsy unnerved unnerving unsettled perturbed fretting "
    "fretful leery rattled flustered worrisome",
    "amazed surprised": "flabbergasted gobsmacked astounded dumbfounded dumbstruck awestruck "
    "stupefied floored wowed speechless thunderstruck amazes astonishes omg whoa woah",
    "生气 恼火": "窝火 火大 上火 来气 冒火 恼怒 光火 抓狂 气炸 炸毛 火冒三丈 七窍生烟",
    "烦 郁闷": "无语 闹心 糟心 心塞 堵心 添堵 憋屈 窝囊 心累 烦死 不爽",
    "难过 伤心": "破防 扎心 泪目 心酸 心寒 寒心 心碎 沮丧 泪奔 呜呜",
    "恶心 讨厌": "膈应 反胃 作呕 反感 嫌弃 腻味 下头",
    "开心 高兴": "美滋滋 乐呵 乐坏 暖心 舒坦 过瘾 嘚瑟 雀跃",
    "害怕 担心": "发怵 发毛 后怕 揪心 忐忑 心慌 发慌 瘆人 提心吊胆",
    "惊讶 震惊": "傻眼 惊呆 懵 咋舌 瞠目结舌 大跌眼镜",
}

SYNONYMS = {word: plain.split() for plain, words in _GROUPS.items() for word in words.split()}
