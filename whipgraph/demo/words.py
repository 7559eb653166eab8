"""The fictional legislature's names and phrases."""

GIVEN_NAMES = (
    "Amber Azure Beige Bronze Cerise Cobalt Copper Coral Crimson Cyan Ebony Emerald Indigo Ivory Jade Khaki "
    "Lilac Magenta Mauve Ochre Olive Russet Saffron Scarlet Sepia Sienna Silver Teal Umber"
)
FAMILY_NAMES = (
    "Aardvark Albatross Alpaca Armadillo Axolotl Bison Capybara Chinchilla Cormorant Dormouse Echidna Ferret "
    "Flamingo Gecko Gibbon Hedgehog Ibex Iguana Jackdaw Kestrel Koala Lemur Llama Lobster Manatee Marmot "
    "Meerkat Mongoose Narwhal Newt Ocelot Okapi Otter Pangolin Pelican Penguin Platypus Porcupine Puffin "
    "Quokka Salamander Tapir Toucan Walrus Wombat Yak Zebra"
)
TOPICS = (
    "lighthouses",
    "airship travel",
    "dragon insurance",
    "moon ferries",
    "cloud farming",
    "giant pumpkins",
    "treasure maps",
    "clockwork railways",
)
#: They take the topics in turn.
COMMITTEES = ("Coasts Committee", "Skies Committee", "Treasury Committee", "Works Committee")

#: By whether the proposal does more (True) or less (False) about its topic.
AIMS = {
    True: ("increase funding for", "expand public support for", "create a national programme for"),
    False: ("cut spending on", "repeal the subsidy for", "limit the state's role in"),
}
TITLES = {True: "Investment", False: "Savings"}
DETAILS = (
    "It directs the Minister of Marvels to report on {topic} every year.",
    "It sets standards for {topic} in each of the islands.",
    "It changes the licence fee for {topic}.",
    "It requires a public register of {topic}.",
    "It takes effect at the next full moon.",
)

#: By whether the speaker sounds in favour.
OPINIONS = {
    True: (
        "I warmly welcome this motion on {topic}.",
        "This is a sensible plan, and my constituents will benefit from it.",
        "I congratulate the mover, who has my full support.",
        "The evidence on {topic} is clear, and we should act today.",
    ),
    False: (
        "I cannot support this motion on {topic}.",
        "This is a reckless plan, and my constituents will pay for it.",
        "The mover has failed to make the case, and I shall oppose it.",
        "The evidence on {topic} is thin, and we should think again.",
    ),
}
ASIDES = (
    "Many people have written to me about {topic}.",
    "Last week I visited the outer islands and heard about {topic} at first hand.",
    "The committee took evidence on this question in the spring.",
    "Every side of this House has a long interest in {topic}.",
    "I know that time is short, so I will be brief.",
)
