"""What word vectors cannot tell about common words, in the forms that the tokeniser gives."""

# ruff: noqa: SIM905

import re

# Stop words that may begin a name, since "not soft" and "too long" say more than the last word:
# each with the share of a theme's causes that must have it. A negation turns the meaning round.
QUALIFIERS = dict.fromkeys("not no never 不 没 没有 无 不是 不太 不够 不能 不会".split(), 0.5)
QUALIFIERS |= {"too": 0.3, "太": 0.3}

# They count for nothing, and name no theme.
STOP_WORDS = frozenset(QUALIFIERS) | frozenset(
    """
    a an the this that these those i me my mine myself we us our ours ourselves you your yours
    yourself he him his himself she her hers herself it its itself they them their theirs themselves
    who whom whose which what when where why how there here one ones someone somebody something
    anyone anybody anything everyone everybody everything nobody nothing none other others another
    am is are was were be been being have has had having do does did doing done will would shall
    should can could may might must get gets got gotten getting going gonna
    and or but nor so yet if then than because since as while though although however whether
    of in on at to for from by with without about into onto over under up down out off through
    between after before during until again once around across against along per via
    all any both each either neither every few some such more most much many less least own same
    very quite rather really just only even also still already always ever almost
    bit little lot lots kind sort kinda super extremely incredibly absolutely totally completely
    definitely actually especially somewhat slightly truly simply way enough else now like
    etc oh ok okay yes yeah lol im ive ur xx xxx xxxx
    two three four five six seven eight nine ten

    的 地 得 了 着 过 是 在 有 和 与 及 跟 或 而 但 却 就 都 也 还 又 再 才 只 很 更 最 挺 好像
    真 真的 真是 非常 特别 十分 比较 有点 有些 一点 一些 这么 那么 这样 那样 怎么 什么 为什么 怎样
    我 你 您 他 她 它 我们 你们 他们 她们 它们 咱们 自己 大家 别人 人家 其他 其它 这 那 哪 谁 啥 咋
    这个 那个 这些 那些 这种 那种 这里 那里 这次 这款 这家 一个 一次 一下 一种 一样 一直 个 些 种
    啊 吧 呢 吗 嘛 呀 哦 啦 哈 哈哈 么 之 其 所 以 于 为 把 被 给 让 对 从 到 向 比 将 会 能 要 可
    因为 所以 但是 可是 不过 而且 并且 然后 如果 虽然 就是 还是 只是 也是 都是 还有 或者 可以 可能
    应该 已经 曾经 正在 现在 当时 之前 之后 以前 以后 时候 时 后 前 上 下 里 中 来 去 说
    确实 的确 实在 居然 竟然 其实 根本 完全 感觉 觉得 知道 的话 而已 一定 只有 只能 这是 那是 总是
    连 老 刚 刚刚 罢了 哪个 别
    很多 好多 许多 多 点 超 蛮 并 则 且 等 各 每 该 此 当 如此 起来 出来 为了 对于 关于 结果 每次
    """.split()
)

CHINESE_NUMBER = re.compile(
    "第?[零一二两三四五六七八九十百千万几半多]+个?[次天年月周点号岁块件条只位家]?"
)

# They count for little beside a word that says what the cause is about, and make no theme.
VAGUE_WORDS = frozenset(
    """
    buy bought buying purchase purchased ordered eat ate wear wearing wore worn
    go goes went gone coming make makes made making take takes took taken give gave
    given put see saw seen seeing feel feels felt seem seems seemed love loved loves liked
    say says said tell told know knew think thought want wanted find found try tried use used
    keep kept turned turn run runs ran need needed thing things time times day days people person
    first last new whole able back right sure item product pro plus max
    today yesterday tomorrow morning afternoon evening night week weeks month months year years
    hour hours minute minutes ago left away full second third constant happen happens happened

    喜欢 用 看 做 想 搞 弄 出 拿 没了 看到 看见 东西 事 事情 人 问题 方面 今天 第一次 年 天 次 好
    打 昨天 明天 早上 上午 中午 下午 晚上 小时 分钟 使用 用过 买 吃 穿 住 换 新
    """.split()
)

PRAISE = frozenset(
    """
    good great nice perfect perfectly beautiful beautifully lovely gorgeous pretty cute adorable
    amazing awesome wonderful excellent fantastic fabulous stunning best nicely fine
    不错 很好 棒 厉害
    """.split()
)

# They count for as little as vague words, but a cause that says nothing else is about them.
GENERAL_WORDS = PRAISE | frozenset(
    """
    better well bad terrible awful horrible worse worst look looks looked looking
    come comes came order
    不好 不行 差 太差 很差 烂 一般
    """.split()
)

# What follows one of these is often the very thing that the text is about, as in "this hotel".
DEMONSTRATIVES = frozenset("this these 这 这个 这款 这家 这些".split())

# Vectors put "big" as near to "small" as to "oversized", since all are used alike. A line holds
# words for one thing, and after a slash the words for its opposite.
SENSES = """
big large huge bigger larger enormous oversized gigantic baggy / small tiny smaller
long longer / short shorter
thick thicker / thin thinner flimsy sheer
tight tighter snug / loose looser
wide wider / narrow
heavy heavier / light lighter lightweight
high higher / low lower
hot / cold freezing lukewarm
soft softer softness / itchy scratchy rough stiff
comfortable comfy comfort cozy cosy / uncomfortable
clean spotless / dirty filthy stained stain stains
quiet / noisy noise loud
fast quick quickly speedy / slow slowly
early / late delay delays delayed
friendly polite courteous helpful / rude unfriendly impolite unhelpful disrespectful
cheap inexpensive affordable / expensive overpriced pricey
easy / difficult hard
fresh / stale
delicious tasty yummy / bland tasteless
flattering / unflattering
broke broken damaged cracked defective faulty
fabric material
price cost
fee fees charge charges charged overcharged
staff employee employees crew waiter waitress
wait waited waiting queue
bag bags luggage baggage suitcase
refund refunds refunded reimbursed
reply replied response respond responded answer answered
cancel cancelled canceled cancellation
delivery shipping parcel package courier
大 偏大 / 小 偏小
长 / 短
重 厚重 / 轻 轻薄
高 / 低
快 / 慢
便宜 实惠 划算 / 贵 昂贵
干净 / 脏
安静 / 吵 噪音
好吃 美味 / 难吃 不好吃
好看 漂亮 / 丑 难看 不好看
热 发热 烫 发烫 / 冷 凉
坏 坏了 损坏 破损 故障
延误 晚点 延迟 迟到
行李 行李箱 箱子
快递 物流 配送 送货
拍照 相机 照相 摄像头 摄影
续航 电池 耗电 掉电 费电
卡 卡顿 卡死 / 流畅
屏 屏幕
"""
