// The commonest words of languages that share the Latin alphabet, and of their reviews.
#pragma once

#include "text/lexicon.h"

namespace ecpe {

// Words that are also English ("die", "come", "pour") are left out of the other lists. With a
// hyphen, an entry is a typical ending.
constexpr Word kCommonWords[] = {
    // English
    U"a the and i you it is are am was were be been not to of in on at for with from this that "
    U"these "
    U"they we he she my your our their his her them have has had do does did will would can could "
    U"but or if because when what why how who there very too just really never always again all "
    U"about out up than then only more much get got like love loved good great bad best worst nice "
    U"him its as by one some any every other now still even make made go went know think feel want "
    U"people time day back after before into over should happy sad angry thanks thank sorry "
    U"terrible awful amazing lovely "
    U"-ing -ful -ous -ness -less -ted -ked -ded -sed -ely -lly -tly -hly -ght",
    // Spanish
    U"el la los las un una unos de del al y que qué es está estaba estoy están fue muy pero por "
    U"para "
    U"porque se su sus mi lo le en más nunca nada todo todos este esta esto eso como cuando "
    U"también "
    U"tiene tengo bien mal bueno buena buen malo mala mejor peor gracias siempre mucho gusta gustó "
    U"encanta encantó odio feliz triste servicio producto comida llegó pésimo excelente quiero "
    U"estamos hola calidad recomiendo funciona muchas "
    U"-ción -ciones -dad -mente -ísimo -ado -ada -ido -ida -oso -osa -amos -ando -iendo -miento "
    U"-aron",
    // Portuguese
    U"os um uma de da das na em que é não muito muita mas por para com porque se eu ele ela você "
    U"meu "
    U"minha foi está estou estava são mais nunca nada tudo isso este esta como quando também tem "
    U"tenho bem bom ruim melhor pior obrigado obrigada sempre gostei adorei amei feliz triste "
    U"produto comida chegou péssimo ótimo excelente atendimento qualidade recomendo "
    U"-ção -ções -dade -mente -íssimo -ado -ada -ido -ida -oso -osa -amos -ando -ável -ível -aram "
    U"-inho",
    // French
    U"le la les un une des de du et que qui est sont était été suis je il elle nous vous ils ne "
    U"pas "
    U"très mais avec dans sur ce cette ça mon mes au aux en tout rien jamais toujours trop bien "
    U"mal "
    U"bon bonne mauvais mauvaise merci ai avons avait fait parce aussi vraiment beaucoup déçu "
    U"déçue "
    U"triste produit livraison nul aime génial recommande qualité quel quelle parfait "
    U"-eux -euse -ées -aient -aire -eur -ité",
    // Italian
    U"il lo la gli le un una di del della che è sono sei siamo stato stata molto con perché si mi "
    U"ci "
    U"mio mia hanno abbiamo più mai niente tutto questo questa quando anche sempre troppo bene "
    U"buono buona bello ottimo ottima pessimo pessima grazie felice triste deluso delusa "
    U"servizio prodotto cibo nel nella alla piace consiglio qualità davvero arrivato bellissimo "
    U"-zione -zioni -mente -issimo -issima -ato -ata -ati -ito -ita -iamo -ando -ezza -etto -oso "
    U"-osa -aggio -ità",
    // German
    U"der das ein eine einen und ist sind waren ich du er sie es wir nicht kein keine sehr aber "
    U"mit "
    U"für auf von zu dem dass weil auch noch nur nie nichts alles immer wieder mein meine mir mich "
    U"habe haben wird wurde wie wenn schon mehr schlecht schlechte schlechter gute guter schön "
    U"danke "
    U"leider enttäuscht traurig glücklich zimmer essen lieferung produkt qualität zufrieden "
    U"-ung -ungen -lich -liche -liches -lichen -licher -keit -heit -isch -ische -ischen -iert "
    U"-ieren -igen -iger -iges",
    // Dutch
    U"de het een en ik je jij hij zij wij niet geen zeer erg maar voor naar dat dit deze omdat ook "
    U"nog nooit niets alles altijd weer mijn heb heeft hebben zijn wordt werd waren te er als "
    U"wel veel goed goede slecht slechte mooi leuk lekker bedankt blij teleurgesteld eten kamer "
    U"helaas echt tevreden "
    U"-lijk -lijke -heid -ingen -isch -ische -eerd -eren -tje -tjes -atie -ige",
    // Indonesian and Malay
    U"yang di ke dari ini itu saya aku kami kita anda mereka tidak tak bukan gak nggak sangat "
    U"sekali "
    U"banget tapi tetapi dengan untuk karena kerana sudah belum akan ada juga lagi bisa saja sama "
    U"bagus baik buruk jelek enak senang sedih marah kecewa suka terima kasih barang barangnya "
    U"pelayanan makanan pengiriman cepat mantap sesuai "
    U"-nya -kan -lah -asi",
    // Swedish, Danish and Norwegian
    U"och og att är er det den ett en jag jeg vi inte ikke mycket meget veldig på för av af "
    U"som "
    U"har var från fra aldrig aldri också også dålig dårlig tak takk besviken skuffet maten "
    U"väldigt helt "
    U"-ningen -ligt -heten -erna -arna -else",
    // Polish and Czech
    U"nie jest się że na bardzo jak tak czy dla jestem był była było tego mnie nigdy dobry "
    U"dobrze "
    U"polecam dziękuję obsługa jedzenie je jsem není velmi byl bylo jako děkuji "
    U"-ego -ych -owy -ować",
    // Turkish
    U"bir ve bu çok için ile değil ama daha gibi hiç yok var şey iyi güzel kötü berbat ürün geldi "
    U"teşekkürler harika kadar sonra olarak "
    U"-iyor -ıyor -uyor -ları -leri",
    // Tagalog
    U"ang ng mga sa na ako ko siya ito yung naman lang talaga sobrang salamat maganda pangit "
    U"masarap ganda kasi pero wala",
    // Romanian
    U"și în este sunt nu cu pe la de că foarte fost pentru mai dar bun bună rău mulțumesc recomand "
    U"-ului -ilor",
    // Finnish
    U"ja ei oli että mutta olen hyvä huono kiitos tämä erittäin todella kanssa myös niin kuin "
    U"-inen -ssa",
    // Hungarian
    U"az és nem hogy egy nagyon jó rossz ez meg csak már vagyok köszönöm",
    // Swahili
    U"na wa kwa ni sana hii katika lakini mimi nzuri mbaya asante hakuna chakula huduma",
};

// For each of those words, a bit for each language that has it.
inline const Lexicon kLanguagesOf = [] {
  Lexicon languages;
  for (std::size_t at = 0; at < std::size(kCommonWords); ++at) {
    each_listed(kCommonWords[at], [&](Word word) {
      languages.set(word, std::max(languages.find(word), 0) | 1 << at);
    });
  }
  return languages;
}();

// The languages in which a word of this ending is at home.
inline std::int32_t languages_by_ending(Word word) {
  constexpr std::size_t kShortestStem = 3, kLongestEnding = 6;
  std::int32_t languages = 0;
  char32_t key[kLongestEnding + 1] = {U'-'};
  for (std::size_t size = 3; size <= kLongestEnding && size + kShortestStem <= word.size();
       ++size) {
    word.copy(key + 1, size, word.size() - size);
    languages |= std::max(kLanguagesOf.find({key, size + 1}), 0);
  }
  return languages;
}

}  // namespace ecpe
