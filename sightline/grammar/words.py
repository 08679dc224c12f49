"""Word lists for the nouns of a phrase. Nouns are open: no list here says what may be named."""

from sightline.language import object_names


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


COLOURS = _words("""
    black white grey gray red green blue yellow orange purple pink brown beige tan cream gold golden
    silver teal turquoise navy maroon violet cyan magenta ivory colourful colorful striped spotted
    checkered chequered patterned floral transparent""")
SIZES = _words("""
    big bigger biggest large larger largest huge giant small smaller smallest little tiny tall
    taller tallest short shorter shortest long longer longest wide wider widest narrow thin thick
    low lower lowest high higher highest medium""")
ATTRIBUTES = (
    COLOURS
    | SIZES
    | _words("""
    round square rectangular circular oval triangular cylindrical spherical hexagonal curved flat
    wooden wood metal metallic steel stainless iron brass copper plastic glass leather fabric velvet
    marble stone ceramic porcelain wicker bamboo cardboard concrete brick rubber oak pine woollen
    dark bright pale shiny clear plain fluffy soft very old new antique modern broken dirty clean
    wet empty full open closed other same left right leftmost rightmost left-hand right-hand middle
    upper far next first second third fourth fifth sixth seventh eighth ninth last different
    central centre center corner top bottom topmost uppermost lowermost bottommost tiniest littlest
    narrower narrowest thinner thinnest""")
)

# Names in which an attribute word is part of the noun.
FIXED_NAMES = _words("""
    white_board black_board high_chair orange_juice glass_cleaner wood_stove stone_decoration
    first_aid cream_cheese top_hat center_island centre_island center_table centre_table
    center_piece centre_piece central_heating""")

# Names that hold a word which would otherwise end the noun, or make it suspect.
COMPOUNDS = (
    r"(bus|door|emergency) stop|(shower|sprinkler|bed|mop) head|(hard|disk|usb|flash) drive"
    r"|(toilet|paper|kitchen|towel) roll|(wrist|pocket|smart) watch|(book|bed|dead) end"
    r"|(arm|foot|head|wrist) rest|wall hanging|(caution|danger|no smoking|no entry|keep out) sign"
    r"|(night|tv|plant|music|coat|umbrella|monitor|speaker|microphone|mic|guitar|bike|laptop|hat"
    r"|display|lamp|phone|cake|wash|shoe|television|towel|magazine|bedside) stand"
    r"|(trash|garbage|watering|soda|tin|paint|waste|oil|beer|coke|spray|rubbish|recycling) can"
    r"|salt and pepper|(fire|emergency) exit|chest of drawers|walk in closet|(air|book) return"
    r"|(drop[ -]off|pick[ -]up|check[ -](in|out)) (point|zone|area|spot|desk|counter|station|bay)"
)

ROOMS = _words("""
    kitchen bedroom bathroom room hall hallway corridor office lounge lobby garage study pantry
    dining living entrance balcony garden lab""")

# Everyday things. They only settle doubtful readings, such as a list item with no "the".
THINGS = _words(object_names.EVERYDAY)
MODIFIERS = ROOMS | _words("""
    coffee tea side end bedside night potted trash floor wall ceiling washing dressing filing water
    console display storage soccer remote shoe coat front back""")

# A noun ends at any of these.
FUNCTION_WORDS = _words("""
    the a an this that these those my your our his her their its some any each every all both it
    them there here me you i we us which where who whose what when while whilst once and or but so
    then than as because is are was were be being been has have had do does will would should must
    may might could to toward into onto at on in inside within of from by via through past with for
    near nearby nearest closest farthest furthest beside besides alongside between among under
    underneath beneath below above over atop behind opposite across against along around beyond
    before after afterwards afterward until till finally lastly please thanks thank now again also
    twice thrice backwards backward upstairs downstairs indoors outdoors titled named called
    labeled labelled another either whichever too up down it's that's you're i'm i'd there's itself
    themselves better""")

# Words that forbid, except or make conditional. None may be passed over, in a noun or anywhere.
WARNINGS = (
    r"no|not|never|nor|neither|none|nothing|nowhere|cannot|\w+n't|(do|ca|wo|must|should|is)nt"
    r"|without|w|except\w*|exclud\w+|unless|if|instead|rather|otherwise|minus|sans|barring|despite"
    r"|avoid\w*|away|off|out|outside|steer\w* clear|clear of|dodg\w+|evad\w+|shun\w*|bypass\w*"
    r"|skip|skipping|skirt(ing)?(?! board)|sidestep\w*|circumvent\w*|detour\w*|ignor\w+|omit\w*"
    r"|eschew\w*|refrain\w*|beware|mind|minding|watch(ing)?|careful|caution|cautious|wary|berth"
    r"|forbid\w*|prohibit\w*|banned|disallow\w*|restricted|unsafe|danger\w*|hazardous|blocked"
    r"|(off|no|keep|out|stay)-\S+|keep|keeping|staying|distance|far (from|away)|refus\w+|other than"
)

# People call these out to warn of them. With no verb, they are never somewhere to go.
PITFALLS = _words("stairs stair staircase stairway stairwell escalator hole pit puddle spill")
HAZARDS = PITFALLS | _words("""
    steps step drop ledge edge kerb curb ramp floor water oil ice glass fire smoke cable cord wire
    wall obstacle person man woman child kid baby toddler dog cat pet car truck forklift traffic""")
ALARMING = _words("wet slippery hot broken loose sharp")

# Verbs that the robot cannot act on. As a noun's later word they would hide a second clause.
ACTIONS = _words("""
    pick grab fetch bring carry put push pull drop give tell say look see check turn spin rotate
    sit rest charge recharge dance sing beep honk wave sleep leave circle jump climb report
    search count repeat reverse touch hit steer follow take use find wait stop stay go pass
    walk halt park return come continue proceed relax clean explore scan""")

# A phrase with such a head says how to go, not where: "on the route furthest from the stairs".
ABSTRACT = _words("""
    way route path pathway direction manner order following spite place lieu absence exception
    meantime process hurry time minute second metre meter centimetre centimeter inch foot speed pace
    opportunity chance condition case event moment anything everything something anywhere
    everywhere somewhere""")

# Alone, these name a direction or a part of something, and no thing that a model could box.
DIRECTIONS = _words("""
    left right straight ahead forward back front rear side end top bottom middle centre center edge
    corner head north south east west upstair downstair indoor outdoor outside interior halfway
    beginning start rest half part area spot position point section level""")

# One goes round these to get anywhere. To "go round" anything else may be to keep off it.
BULKY = _words("bed table desk counter countertop island sofa couch chair armchair ottoman tub")

# Attribute words that are also things. Any other cannot end a noun: "the light turns green".
ALSO_NOUNS = _words("orange glass stone brick iron marble cream fabric wood bamboo cardboard pine")
ALSO_NOUNS |= _words("top bottom centre center corner")

# A word in -ing after a noun usually opens a clause ("the sofa hugging walls"). These do not.
ING_NOUNS = _words("""
    painting ceiling building railing ring string swing wing spring awning drawing carving hanging
    bedding clothing lighting shelving opening landing dining living dressing folding washing
    cutting chopping filing sliding rocking reading writing sewing ironing vending charging docking
    recycling watering shopping cooking baking frying serving mixing drying sleeping standing
    parking loading packing shipping meeting waiting gaming heating conditioning rolling seating
    drinking changing king ping""")
LY_NOUNS = _words("""
    assembly supply butterfly dragonfly fly lily jelly dolly family belly holly doily trolly
    """)
