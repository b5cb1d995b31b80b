"""Words that carry grammar rather than a subject."""

# English is the Glasgow Information Retrieval Group's list, as in scikit-learn, without its content words
# ("bill", "fire", "interest"), and with more auxiliaries and stubs such as "don" and "ve".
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
        yourselves""",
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
