"""The stop words of some languages: words too common to show a subject. A language model wrote the lists."""

_BY_LANGUAGE = {
    "en": """
        the a an and or but if of to in on at by for with from about as into out up over than then that this
        these those there here it i me my we us our you your u he him his she her they them their who what
        which when where why how is are was were be been am has have had do does did will would can could
        should not no so all any some more most just very too also only now because i'm don't can't isn't
        didn't doesn't won't you're dont get got go going know think like see want need make say says said
        people good new after before still never one today thanks thank please love happy right
    """,
    "es": """
        el la los las un una unos de del al en y o a que qué por para con sin es son está están esta este
        esto eso esa ese estoy eres soy ser fue hay ha han no se me te le lo les nos su sus mi tu yo usted
        pero como cómo más mas muy ya si sí todo todos nada cuando donde porque también tiene tienen hace
        puede sobre entre desde hasta ahora hoy siempre nunca bien gracias quien tan así
    """,
    "pt": """
        o a os as um uma de do da dos das em no na nos nas ao pelo pela por para pra com sem que e é são foi
        ser está estou tem não nao se me te ele ela eles você voce vc meu minha seu sua isso esse essa este
        mas mais muito como quando porque também já só tudo todos nada agora hoje aqui sempre nunca bem vai
        obrigado
    """,
    "fr": """
        le la les un une des du de au aux et ou à en dans sur pour par avec sans chez que qui quoi dont ne
        pas plus je tu il elle on nous vous ils me te se moi toi ce cette ces ça mon ma mes ton ta son sa
        ses leur notre votre est es sont suis êtes être ont a fait c'est n'est j'ai qu'il d'un d'une mais
        comme très tout tous bien aussi rien même quand si merci car encore vraiment
    """,
    "de": """
        der die das den dem des ein eine einen einem einer und oder aber ist sind war waren bin bist wird
        werden wurde hat haben habe hast kann muss soll will nicht kein keine ich du er sie es wir ihr mich
        mir dich dir sich uns man mein dein sein mit von vom zu zum zur auf aus bei nach für über um im in
        an am vor durch gegen auch noch nur schon sehr so also wie was wer wo wenn dass weil als doch mal ja
        nein jetzt hier heute immer mehr fast diese dieser dieses alle alles nichts wieder ganz gut gibt
        geht dann denn danke wirklich einfach viel vorbei weg da
    """,
    "it": """
        il lo la i gli le un una uno di del della dei delle da dal al alla ai a in nel nella sul con per tra
        che chi e è sono sei siamo ho ha hanno non no si mi ti ci io tu lui noi voi mio suo questo questa
        quello ma come più molto anche ancora solo tutto tutti quando perché se cosa essere oggi sempre mai
        grazie
    """,
    "nl": """
        de het een en of maar is zijn was ben bent wordt worden heeft hebben heb had kan moet niet geen ik
        je jij hij ze zij we wij me mijn dat die dit deze van voor met op aan bij naar uit om over in te
        door er ook nog wel al dan als wat hoe waar waarom nu hier zo heel veel meer weer toch echt goed
        gaat
    """,
    "tr": """
        bir bu şu ve ile ama için gibi kadar daha çok en ne neden nasıl mi mı mu da de ki ben sen biz siz
        bana sana beni seni benim senin onun var yok değil her hiç şey olan olarak oldu diye sonra şimdi
        bile böyle
    """,
    "id": """
        yang yg dan di ke dari ini itu untuk dengan dgn pada tidak tak gak nggak bukan ada akan sudah udah
        belum bisa saya aku kamu kita kami mereka dia anda juga atau tapi karena kalau jadi apa aja saja
        lagi sangat banget orang sama dalam lebih harus mau adalah
    """,
    "pl": """
        i z na do o od po za dla przez nie to się sie jest są był było będzie że ze jak co czy ale tak już
        tylko jeszcze bardzo ja ty my mnie mi jego ich ten ta tego tym tej który może jestem jesteś też gdy
        bo
    """,
    "sv": """
        och att det den en ett är var har inte jag du han hon vi ni de dem mig dig sig min din som på av för
        med till om från i men så vad hur när här där kan ska skulle måste bara också mycket nu detta alla
        eller
    """,
    "da": """
        og at det den en et er var har ikke jeg du han hun vi de mig dig som på af for med til om fra i men
        så hvad hvor når her der kan skal vil også meget nu eller
    """,
    "no": """
        og å det den en et er var har ikke jeg du han hun vi de meg deg seg som på av for med til om fra i
        men så hva hvor når her der kan skal vil også mye nå eller
    """,
    "fi": """
        ja on ei se että oli ole ovat olen olet mutta kun niin kuin myös vain jos tai nyt tämä mitä minä
        sinä hän me ne sen voi vielä kaikki
    """,
    "cs": """
        a je se na to že v z do o ale jak tak jsem jsi jsou není byl bude by co si už jen když nebo jako
        také který proč
    """,
    "ro": """
        și si în in de la cu pe din un o nu este sunt ești că ca să sa se mai pentru dar ce cum foarte fost
        acest această
    """,
    "tl": """
        ang ng mga sa na ay ako ko ka mo siya niya kami tayo sila ito yan yung hindi wala lang naman din rin
        pero kasi kung talaga
    """,
}
STOP_WORDS = frozenset(word for words in _BY_LANGUAGE.values() for word in words.split())
