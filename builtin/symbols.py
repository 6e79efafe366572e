"""What emoji, emoticons and the tokeniser's own tokens mean, in words that have vectors."""

import unicodedata
from itertools import chain

_EMOJI_BLOCKS = [(0x2600, 0x27BF), (0x1F300, 0x1F64F), (0x1F680, 0x1F6C5), (0x1F90C, 0x1F9FF)]

# Unicode's names tell how a face looks, and often mislead: 😤 is a "look of triumph".
_FACES = {
    "happy smile": "😀 😃 😄 😁 😊 ☺ 🙂 😸 😺 😇 🤗 :) :d ^_^",
    "haha laughing": "😂 🤣 😆 😹",
    "love adore": "😍 🥰 😘 😚 😙 😻 ❤ ♥ ♡ 💕 💖 💗 💓 💞 💘 💙 💚 💛 💜 🧡 🫶 <3 :*",
    "excited yay": "🥳 🎉 🎊 🤩 🙌",
    "relieved content": "😌",
    "thanks grateful": "🙏",
    "good great": "👍 👌 👏 💯",
    "bad awful": "👎 💩",
    "wink joking": "😉 😜 😝 😛 😏 🤪 ;) :p",
    "yummy delicious": "😋 🤤",
    "sad unhappy": "☹ 🙁 😞 😔 😟 😿 🥲 :(",
    "crying sad": "😢 😭 😥 🥺 :'( t_t",
    "heartbroken sad": "💔 </3",
    "frustrated miserable": "😩 😫 😖 😣 >_<",
    "angry furious": "😡 😠 🤬 👿 💢 😾 🖕",
    "annoyed angry": "😤",
    "annoyed ugh": "🙄 😒 😑 🤦 -_-",
    "confused unsure": "😕 🤔 🤨 😐 🤷 :/",
    "awkward embarrassed": "😅 😓 😬 😳 🙃 🙈",
    "scared terrified": "😱 😨 😰 😧 🙀",
    "surprised shocked": "😮 😲 😯 😦 🤯 :o o_o",
    "disgusted gross": "🤮 🤢",
}
_OWN_TOKENS = {
    "\n": ". paragraph",
    " ": ", .",
    "...": ". … -",
    "'s": "' s",
    "<url>": "website link",
    "<email>": "email address",
    "<user>": "@ name",
}


def glosses() -> dict[str, list[str]]:
    """The words whose sum stands for each symbol. "emoji" keeps a face apart from its word."""
    codes = chain.from_iterable(range(first, last + 1) for first, last in _EMOJI_BLOCKS)
    names = {chr(code): unicodedata.name(chr(code), "").lower() for code in codes}
    names |= {face: gloss for gloss, faces in _FACES.items() for face in faces.split()}
    emoji = {symbol: [*name.split(), "emoji"] for symbol, name in names.items() if name}
    return emoji | {token: gloss.split() for token, gloss in _OWN_TOKENS.items()}
