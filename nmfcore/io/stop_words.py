"""Words that carry grammar rather than a subject."""

import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np

from ..corpus import Corpus
from .decode import read_text

StopWords = str | Path | Iterable[str | Path]

# English is the Glasgow Information Retrieval Group's list, as in scikit-learn, without its content words
# ("bill", "fire", "interest"), and with more auxiliaries, contractions and stubs such as "don" and "ve".
_LISTS = {
    "english": """a about above across after afterwards again against all almost alone along already also
        although always am among amongst amoungst an and another any anyhow anyone anything anyway
        anywhere are aren around as at back be became because become becomes becoming been before
        beforehand behind being below beside besides between beyond both but by call can cannot cant co
        con could couldn couldnt de describe did didn do does doesn doing don done down due during each eg
        eight either eleven else elsewhere empty enough etc even ever every everyone everything everywhere
        except few fifteen fifty find first five for former formerly forty found four from full further
        get give go had hadn has hasn hasnt have haven having he hence her here hereafter hereby herein
        hereupon hers herself him himself his how however hundred i ie if in inc indeed into is isn it its
        itself just keep last latter latterly least less ll ltd made many may me meanwhile might mine more
        moreover most mostly move much must my myself name namely neither never nevertheless next nine no
        nobody none noone nor not nothing now nowhere of off often on once one only onto or other others
        otherwise our ours ourselves out over own part per perhaps please put rather re same see seem
        seemed seeming seems serious several shall she should shouldn show side since six sixty so some
        somehow someone something sometime sometimes somewhere still such take ten than that the their
        them themselves then thence there thereafter thereby therefore therein thereupon these they third
        this those though three through throughout thru thus to together too toward towards twelve twenty
        two un under until up upon us ve very via was wasn we well were weren what whatever when whence
        whenever where whereafter whereas whereby wherein whereupon wherever whether which while whither
        who whoever whole whom whose why will with within without would wouldn yet you your yours yourself
        yourselves ain't aren't can't couldn't didn't doesn't don't hadn't hasn't haven't isn't mightn't
        mustn't n't needn't shan't shouldn't wasn't weren't won't wouldn't y'all""",
    "dutch": """aan al als ben bij daar dan dat de deze die dit door dus een en er geen haar had hadden heb
        hebben heeft hem het hier hij hoe hun ik in is je kan kunnen maar me meer men met mij mijn moet na
        naar niet nog nu of om omdat ons onze ook op over te tegen toch toen tot uit van veel voor waar
        waren was wat we wel werd wie wij wil worden wordt zal ze zich zij zijn zo zou""",
    "french": """ai ainsi alors après as au aussi autre aux avaient avais avait avant avec avez avoir avons
        bien car ce cela celle celui ces cet cette chez comme dans de depuis des deux donc dont du elle
        elles en encore entre es est et eu eux faire fait fut ici il ils je jusqu la le les leur leurs lors
        lui ma mais me mes moi mon même ne ni non nos notre nous on ont ou où par pas peu peut plus pour qu
        quand que quel quelle qui sa sans se sera ses si soit son sont sous suis sur ta te tes toi ton tous
        tout toute toutes très tu un une vers vos votre vous ça étaient était été être""",
    "german": """aber alle allem als also am an andere auch auf aus bei beim bin bis da dabei damit dann
        das dass daß dem den denn der des dich die dies diese diesem diesen dieser dieses dir doch dort du
        durch ein eine einem einen einer eines er es etwas für gegen gibt habe haben hat hatte hatten hier
        ich ihm ihn ihnen ihr ihre ihrem ihren ihrer im immer in ins ist ja kann kein keine können man mehr
        mein meine mich mir mit muss nach nicht nichts noch nun nur ob oder ohne schon sehr sei sein seine
        seinem seinen seiner seit selbst sich sie sind so soll sondern sowie um und uns unter viel vom von
        vor war waren was weil wenn wer werden wie wieder wir wird wo wurde wurden zu zum zur zwischen
        über""",
    "italian": """ad agli ai al all alla alle anche ancora che chi ci come con così cui da dai dal dall
        dalla degli dei del dell della delle dello di dopo dove ed era erano essere gli ha hanno ho il in
        io la le lei lo loro lui ma mi mia mio molto ne nei nel nell nella nelle noi non ogni per perché
        però più poi quando quella quello questa questi questo se senza si sia solo sono stata stato su sua
        sue sul sulla suo suoi ti tra tu tutti tutto un una uno""",
    "portuguese": """ainda ao aos as até com como da das de dela dele depois do dos ela elas ele eles em
        entre era essa esse esta este está estão eu foi foram há isso isto já lhe mais mas me mesmo meu
        minha muito na nas nem no nos num numa não nós os ou para pela pelas pelo pelos por porque pode
        qual quando que quem se sem ser seu seus sobre sua suas são só também te tem ter tinha todos um uma
        você às""",
    "russian": """без более будет бы был была были было быть вам вас во вот все всех всё вы где да даже для
        до его ее ему если есть еще ещё её же за здесь из или им их как ко когда которая которые который
        кто ли меня мне может можно мы на над нам нас не него нет ни них но ну об он она они оно от очень
        по под после при раз себе себя со так также там тем то того тоже только том тут ты уже чем через
        что чтобы эта эти это этого этой этом этот""",
    "spanish": """al algo ante antes aunque así cada como con cual cuando de del desde donde dos durante el
        ella ellas ellos en entre era eran es esa ese eso esta estaba estas este esto estos está están fue
        fueron ha había han hasta hay he la las le les lo los me mi mis mismo mucho muy más ni no nos otra
        otras otro otros para pero por porque puede que quien qué se ser si sido sin sobre solo son su sus
        sí también tan te tiene toda todas todo todos tu un una uno unos ya yo él""",
}
BY_LANGUAGE = {name: frozenset(words.split()) for name, words in _LISTS.items()}


def chosen_stop_words(choice: StopWords, corpus: Corpus) -> Iterator[str]:
    """The words of every file, language or "auto" in a choice. Anything else in it is a word itself."""
    for part in _parts(choice):
        if isinstance(part, Path):
            yield from read_text(part).replace(",", " ").split()
        else:
            yield from _suited_to(corpus) if part == "auto" else BY_LANGUAGE.get(part, [part])


def stop_word_files(choice: StopWords) -> list[Path]:
    return [part for part in _parts(choice) if isinstance(part, Path)]


def _parts(choice: StopWords) -> Iterator[str | Path]:
    if not isinstance(choice, str | Path):
        for part in choice:
            named = isinstance(part, Path) or ("." in str(part) and _is_file(part))
            yield Path(part).expanduser() if named else str(part)
    elif isinstance(choice, Path) or _is_file(choice):
        yield Path(choice).expanduser()
    elif "," in choice:
        for part in map(str.strip, choice.split(",")):
            is_path = _is_file(part) or re.search(r"[/\\]|\.\w{2,4}$", part)  # a missing file is no word
            yield Path(part).expanduser() if is_path else part.lower()
    elif choice.lower() in ("auto", *BY_LANGUAGE):
        yield choice.lower()
    elif choice.lower() != "none":
        raise ValueError(
            f"stop_words must be a file, auto, none or one of {', '.join(BY_LANGUAGE)}, "
            f"or words with commas between them; got {choice!r}"
        )


def _is_file(name: str | Path) -> bool:
    return os.path.isfile(os.path.expanduser(name))  # noqa: PTH111, PTH113  # Path raises on a long list


def _suited_to(corpus: Corpus) -> frozenset[str]:
    """English stop words, and those of another language if they are over a tenth of the tokens."""
    tokens = dict(zip(np.asarray(corpus.vocabulary), corpus.counts.sum(axis=0).tolist(), strict=True))
    english = BY_LANGUAGE["english"]
    found = {
        stops: [tokens[word] for word in stops - english if word in tokens] for stops in BY_LANGUAGE.values()
    }
    best = max(found, key=lambda stops: sum(found[stops]))
    is_spoken = len(found[best]) > 3 and sum(found[best]) > 0.1 * sum(tokens.values())
    return english | best if is_spoken else english
