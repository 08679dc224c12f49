"""The closed vocabulary, as patterns for `Cursor`. Longer choices come before their prefixes."""

from sightline.grammar.words import FUNCTION_WORDS
from sightline.instruction import RelationKind

DETERMINER = r"the|a|an|this|that|these|those|my|your|our|his|her|their|some|any"
COUNT = r"two|three|four|five|six|seven|eight|nine|ten|[2-9]|(pair|couple) of"
PRONOUN = r"it|them"

_JUST = r"((right|just|directly|immediately|very) )?"
NEAR = (
    rf"{_JUST}(near to|nearby|near|next to|close to|close by|beside|adjacent to|alongside"
    r"|not (too |very )?far (away )?from|in the vicinity of|neighbou?ring"
    r"|by(?! way of| \w+ing (the|a|to|by|past|between|through|near|along|at|via) ))"
)
SIDE = (
    rf"{_JUST}(in front of|behind|(in|on|at) (the )?back of"
    r"|((to|on|at) (the )?)?(immediate )?(left|right)( side| hand side|-hand side)? of)"
)
JUST_PAST = r"just (past|beyond)"
CLOSEST = r"(the )?(closest|nearest)(( one)? (to|from))?|(closer|nearer) to|nearer|most near( to)?"
FARTHEST = r"(the )?(f[au]rthe(st|r)|most distant)( one)?( away)? (from|to)"
FAR = r"(very |quite )?(far( away| off)?|a long way( away)?|distant) from"
APART = r"(well )?away from"  # it may also be a keep-out, so it describes only after "that is"
PART = (
    r"the ((far|left|right|front|back) )*(edge|end|corner|side|foot|head|base|middle|cent(re|er))"
)
_OF_A_THING = rf"{PART} of(?= the )"
ON = rf"{_JUST}(on top of|on the top of|atop|upon|supported by|(on|in) {_OF_A_THING}|on)"
AT_A_PART = rf"({NEAR}|at) {_OF_A_THING}"
ABOVE = rf"{_JUST}(above|over)"
BELOW = rf"{_JUST}(below|underneath|under|beneath)"
BETWEEN = rf"{_JUST}((half ?way |midway |sandwiched )?(in between|in-between|between)|flanked by)"
AMID = rf"{_JUST}(in|at) the (middle|centre|center) (of|between)"  # "between", if of two things

RELATIONS: tuple[tuple[RelationKind, str], ...] = (
    ("closest", CLOSEST),
    ("farthest", FARTHEST),
    ("far", FAR),
    ("facing", r"as seen facing"),
    ("near", rf"{AT_A_PART}|{NEAR}|at|(up )?against|touching"),
    ("on", ON),
    ("above", ABOVE),
    ("below", BELOW),
    ("supports", r"holding( up)?|holds( up)?|supporting|supports|topped (with|by)"),
)

# "The cabinet with a picture above it" is below the picture.
POSED = (
    r"(sitting|standing|lying|laying|resting|hanging|leaning|placed|mounted|located|situated"
    r"|positioned|hung|found|kept|stored|parked|tucked|pushed)"
)
REVERSED: tuple[tuple[RelationKind, str], ...] = (
    ("supports", rf"({POSED} )?(({ON}) ({PRONOUN})|on top)"),
    ("below", rf"({POSED} )?(({ABOVE}) ({PRONOUN})|above(?! ({DETERMINER}) )|overhead)"),
    ("above", rf"({POSED} )?({BELOW})( ({PRONOUN})|(?! ({DETERMINER}) ))"),
    ("near", rf"({POSED} )?(({NEAR}|{SIDE}|in|inside|around) ({PRONOUN})|nearby)"),
)
WITH = r"with|(that|which) (has|have)( got)?|having|containing|(that|which) contains"

# Words between a noun and its clause that add nothing.
IS = r"is|are|sits|stands|lies|hangs|rests|(will|should|can) be"
RELATIVE = rf"(that|which) ({IS})|that'?s|that|which"
LINK = rf"({RELATIVE})( also)?( {POSED})?|{POSED}"

WANTED = r"(you|i|we)('re|'m| are| am)? (want|need|mean|seek|after|(looking|searching) for)"

QUALIFYING = (
    rf"in|inside( of)?|{_JUST}(opposite( to)?|across from)|facing|made (of|from)|full of|of"
    r"|lead(ing|s) (in)?to|covered (in|with)|filled with|surrounded by"
)

MANNER = r"quickly|slowly|carefully|gently|safely|directly|straight|immediately"
_ADVERBS = (
    rf"( ({MANNER}|back|ahead|forwards?|onwards?|all the way|first|next(?! to )"
    r"|just(?= past )|right(?= (up|over|back|on) )|(over|up|on|down|across|in|a?round)"
    r"(?= (to|toward|near|past|by|between|through|into|next|over) )))*"
)
_LEAD = (
    r"(show|walk|escort|accompany|direct) (me|us)(?= (to|over|back|past|through|into) )"
    r"|(show (me|us)|lead( me| us)?) the way"
)
_POP = (
    r"(pop|nip|scoot|zip|hop|wander|stroll|trundle)( a?round| along)?"
    r"(?= (over|across|down|up|back|(in)?to) )"
)
GO = (
    rf"({_LEAD}|{_POP}|(go|walk|head|proceed|travell?|roll|return)(ing)?|(driv|mov|navigat|continu|com"
    r"|advanc|squeez)(e|ing)|(run|get|cut)([nt]ing)?|hurry|carry on|keep going|gone|got|walked"
    r"|driven|(make|making|find|work) (your|its) way|(take|bring|lead|guide|get) (me|us|yourself))"
)
_KEEPS_ON = r"(continue|keep|begin|start) (walking|going|moving|driving)"
MOVE = rf"({_KEEPS_ON}|{GO}|step(?= ((in|up |over |closer )?to|toward) )){_ADVERBS}"
COME_TO_REST = r"com(e|ing) to (a stop|a halt|rest)"
STOP = (
    rf"({COME_TO_REST}|(end|finish)(ing)? (your|the) (trip|route|journey|run)"
    r"|(end|wind)(ing)? up|stop(ping|ped)?( off)?|(end|finish|park|wait"
    r"|stand|halt|start|begin)(ing)?( yourself)?|(arriv|paus|terminat)(e|ing|ed)|dock"
    r"|position yourself|meet me|be|(?<=you )are|(stay|remain)(?= (at|by) \S+ (\S+ ){0,3}for ))"
)
PASS = (
    r"(pass(ing|ed)?|swing(ing)?|enter(ing)?(?= through )|cross(ing)?(?= (between|through) ))"
    rf"{_ADVERBS}"
)
TAKE = r"take|taking|taken|use|using|follow(ing)?|cross(ing)?"
VISIT = (
    r"enter(ing|ed)? into|(visit|approach|reach|enter)(ing|ed)?(?! through )|(go|return|head|drive)"
    r"( back)?(?= home )|goto|find(?! (your|its) way )|locate|look for|go(?= the )"
    r"|(head|make|aim) for|(your|the) (final |first |next |last )?(destination|goal|target|stop) is"
)
AVOID = (
    r"avoid(ing|s)?|bypass(ing)?|(stay|keep)(ing)?( well| far)? (away from|clear of|out of|off of"
    r"|off|outside of|outside)|keep(ing)? (your|a safe|a|some) distance from"
)
LEAVE = (
    rf"(leav(e|ing)|exit(ing)?)( out)?( of| from)?|out of|({MOVE}|step(ping)?)"
    rf" (out( of| from)?|outside( of|(?= ({DETERMINER}) )))"
)
NOT = r"(do not|don'?t|never|(must|should|may) not|(mustn|shouldn)'?t|not to|not|without)( ever)?"
TOUCH = r"touch(ing)?|hit(ting)?|(bump|crash)(ing)? into|cross(ing)?|step(ping)? on"

EVERY = r"(all|both|each|every one)( of)?|every( single)?"
IN_TURN = r"in turn|one by one|one at a time|once"

_PICTURE = (
    r"((a|an|some|another) )?((quick|good|nice|clear|close-up) )?"
    r"(photo|photograph|picture|pic|snapshot|snap|shot|image)s?"
)
PHOTO = (
    rf"(take|taking|snap|shoot|capture)( me| us)? {_PICTURE}"
    rf"|(get|grab|make|send|bring|show|give)( me| us)?( back)? {_PICTURE}(?= of )"
    rf"|(can|could) (i|we) (get|have|see) {_PICTURE}(?= of )"
)
INSPECT = (
    r"photograph|inspect|(have|take) a (quick |good |closer? )?look at"
    r"|((?<=go )|(?<=go and ))look at"
    rf"|(check( on| out)?|show (me|us)(?! the way ))(?= ({DETERMINER}|{EVERY}|it|them) )"
)
FACE = (
    r"((turn|rotate|pivot|spin|swivel)( yourself| back)? (to|and) )?"
    r"((look (up|down) to )?face( toward| to(?= the ))?|(?<=to )view"
    r"|look( back)?( up| down| over)? (at|toward|(in)?to(?= the (?!(left|right) ))))"
    r"|(stand )?((?<=, )|(?<=stand )|(?<=are )|(?<=you're )|(?<=end up )"
    r"|(?<=to be )|(?<=left )|(?<=right )|(?<=it )|(?<=forward ))facing( toward)?"
    rf"|(turn|rotate|pivot|swivel|point)( yourself| back)? (toward|to(?= ({DETERMINER}) ))"
)
FIND_OUT = (
    r"(((check|look|(have|take) a look)( (and|to))? )?see|check|look|find out|verify|confirm|report"
    r"|tell (me|us)|let (me|us) know|i('d like| want| need) to know|do you know|i wonder)"
    r"( (if|whether)|(?= (how many|what|what's) ))|(check|verify|confirm)( that)?"
    rf"(?= ({DETERMINER}|{EVERY}|it|it's|there|there's) )"
)
_ERRAND = rf"{PHOTO}|{INSPECT}|{FIND_OUT}|count (the|all|how)|look at"

UNTIL = (
    r"(until|till) you( reach| hit| get to| come to| arrive at"
    rf"|( are|'re)( standing)? ({NEAR}|{_JUST}in front of|at|in))"
)
_INSIDE = r"inside( of)?(?= the )"
TO = (
    rf"({NEAR}|{SIDE})(?<!by)(?<!alongside)|to in front of|(to|toward)( and face)?|into|{_INSIDE}"
    rf"|closer to|{UNTIL}"
)
AT = rf"{NEAR}|{SIDE}|at|in|{_INSIDE}|(when|once) you (reach|get to)"
PAST = r"by way of|close by|past|passed(?= the )|by|via|through|alongside|along"
CROSS = r"cross(ing)?(?! (between|through) )"
THROUGH = rf"through|across(?! from )|down|up(?= the )|{CROSS}"
TURNING_POINT = (
    rf"((just )?after|just past)(?= the )|at(?! (once|all|last) )|{NEAR}"
    r"|(when|once) you (reach|get to)"
)
ARRIVALS = ("goto", "stop_between", "go_back", "leave_room")  # the kinds of leg that "via" suits
ONTO = r"anywhere near|too (close to|near)|on|onto|over|across|under|in|inside"

WAY = (
    r"(path(way)?|route|way|gap|passage(way)?|corridor|space|aisle|opening|area|lane|walkway"
    r"|region|zone|spot)s?"
)
BESIDE = rf"(the|a) (area|spot|space|place|point) ({NEAR}|in front of)"
ANY_SIDE = r"(the )?(front|side|edge) of"  # the robot stops where it can, so these add nothing
BETWEEN_SPOT = rf"(the|a) (area|spot|space|place|point|gap) ({BETWEEN})"
LIST_OPENING = r"((the following|these)( places| objects| things)?( in( this)? order)? )?,( \.)*"
PATH = (
    rf"(({PAST}|down|on|into) )?(({DETERMINER}) )?((narrow|wide|small|short|open) )?{WAY}"
    r"( (that|which) (is|goes|runs|passes|leads|lies)| going| running| passing| leading)?"
    rf"(?= ({BETWEEN}|{NEAR}|{PAST}|{SIDE}|around) )"
)

# What can stand between clauses, by what it says about them.
_THERE = (
    r"(once|when|after) (you('re| are| get| arrive|'ve arrived| have arrived) )?(there|done)"
    r"|(once|when) (you arrive(?! at )|that is done|that's done|finished)|from there"
)
ON_THE_WAY = r"(on|along) (the|your) way|en route"
_ONWARD_VERB = (
    r"face|view|go|walk|head|move|return|approach|find|stand|end up|get back"
    r"|be (at|in front|facing)"
)
_ENDS_FACING = r"(so( that)?|until) you(('re| are| end up)(?= facing )|(?= face ))"
CARE = r"(be|being) careful|tak(e|ing) care|remember"
JOINTS = (
    ("caution", rf"({CARE})(?= ($|[,.] |(and|please) ))"),
    ("remark", r"you('ll| will| can| may| might)(?! (need|have) to )"),
    ("remark", rf"you('ve| have)( got)?(?= ({DETERMINER}) )"),
    ("pause", r","),
    ("stop", r"\."),
    ("and", r"and|as well as|plus"),
    ("or", r"or|nor"),
    ("but", r"but|however"),
    ("earlier", r"before (that|this|then|doing (that|so)|you do( that| so)?)|beforehand"),
    ("earlier", rf"({ON_THE_WAY})( there)?(?! to )"),
    (
        "then",
        rf"then|next(?! (to|door) )|afterwards?|after (that|this|which)|following that|{_THERE}",
    ),
    (
        "then",
        r"subsequently|later(?! ($|\. $|please |on $))|(second|third|fourth|fifth)(ly)?"
        r"|followed by",
    ),
    ("last", r"finally|lastly|last of all|last|at last|at the end|in the end|(finish|end) by"),
    ("first", r"first of all|firstly|first|(start|begin)( off)? by|to (start|begin)( with)?"),
    ("before", r"before|prior to"),
    ("toward", rf"({ON_THE_WAY})(?= to )"),
    ("toward", r"(in order )?to(?= (reach|get to|arrive at) )"),
    ("and", rf"(?<=\w )(in order )?to(?= ({_ERRAND}|{_ONWARD_VERB}) )"),
    ("and", _ENDS_FACING),
    ("after", r"(only )?after( having)?"),
    ("while", r"when(?= \w+ing )"),
    ("after once", r"once|when|as soon as|having|upon"),
    ("while", r"while|whilst|as(?= you )|by(?= \w+ing )"),
)
IN_ORDER = r"in (that |this |the following )?order(?! to )"
SHORTEST = r"(by|via|using|taking) the (shortest|quickest|fastest) (route|path|way)"
NO_COLLISION = (  # the base sees to this on every drive
    r"(avoid(ing)? (all |any )?(obstacles|collisions)|(without|don'?t|do not)"
    r" (hit(ting)?|(bump|crash)(ing)? into) anything)"
    r"(?= ([,.] )*($|(and )?(go|stop|then go|then stop) ))"
)
# They may follow a noun with no comma, and are no part of it: "go to the printer quick".
_TAG = (
    r"(real |very )?(quick|fast)|pronto|urgently|ok|okay|alright|mate|buddy|pal|lol|yeah|anyway"
    r"|yourself|cheers|ta|sightline"
)
_ENDING_TAG = rf"({_TAG})( ({_TAG}))?(?= ($|[,.] |(and|then|please|pls|thanks) ))"
COURTESY = (
    r"please|pls|plz|kindly|thanks( a lot)?|thank you|cheers|hey|hi|hello|ok|okay|alright|so|now"
    rf"|(the )?robot( should| must| has to| needs to)?|{NO_COLLISION}"
    r"|asap|(right|straight) away|right now|at once|as (soon|fast|quickly) as (possible|you can)"
    rf"|thx|ta|yet again|once (again|more)|sightline|just|also|simply|always|for me|{_ENDING_TAG}"
    r"|if you (can|could|would)|with (care|caution)"
    r"|(can|could|will) you|would you( mind)?|i('?d| would) like (you )?to|i (want|need) (you )?to"
    r"|you('ll| will)? (need|have|are) to|you('ve| have| should| must)?|let'?s"
    r"|(make|making|be|being) sure( to| that)?"
    rf"|({CARE})( to| that|(?= (you|{NOT}|{AVOID}) ))"
    r"|(don'?t|do not) forget to|try(ing)?( to)?|go ahead and|your (task|job|mission) is( to)?"
    r"|return to(?= stand )"
    rf"|(go|come)( and)?(?= ({STOP}|{VISIT}) )|(back|on|over|up)(?= to )|{IN_ORDER}|{SHORTEST}"
    rf"|go( and| to)?(?= ({_ERRAND}) )|((let (me|us) know|tell (me|us)|report back"
    r"|send (it|them) to (me|us)|send me the (photo|picture)s?)(?= ($|[,.] |please )))"
    rf"|at all (times|costs)|whatever you do|the whole (time|way)|as well|again|too|{MANNER}"
)

# A clause that adds nothing after a destination: "... and wait there".
STAY = (
    rf"({STOP}|{MOVE})( (right )?there| ({AT}|{TO}) ({PRONOUN}))|(approach|reach) it"
    r"|(stay|remain) (there|put)"
    r"|(stop|wait|halt|park|stay|finish)(?= ($|[,.] |(and|then|please|for me) ))"
)

STOP_AT_IT = (
    rf"(?!wait there |\w+ ({SIDE})(?<!in front of) )({STOP}|{MOVE})"
    rf"( (right )?there| ({AT}|{TO}) ({PRONOUN}))(?! for (?!me ))|(approach|reach) it"
)
STOP_THERE = (
    r"(stop|halt|park|finish|come to a stop)( (right )?(there|here))?"
    r"(?= ($|[,.] |(and|then|please|for me) ))"
)

# It says neither how far nor where to, so the next clause must.
_SOME_WAY = (
    r"(for )?((a )?few|several|some) (more )?(steps|paces|feet)|a (short|little) (way|distance)"
)
_ON = rf"straight|forwards?|ahead|on|{_SOME_WAY}"
_SETS_OFF = rf"(?!return|come|coming)({_KEEPS_ON}|{GO}|step)"
_THIS_ROOM = (
    r"((half ?way )?(across|through|cross) the( \w+ of the)? room"
    r"|(across |over )?to the (other|opposite|far) (side|end) of the room)"
)
_GOES_ON = (
    rf"$|[,.] |and |then |to ({_ONWARD_VERB}|reach|get to) |turn |face |facing |{_ENDS_FACING} "
)
SET_OFF = (
    rf"({_SETS_OFF}( ({_ON}|back|over|all the way))* |(?=a?cross )){_THIS_ROOM}"
    rf"(?= ({_GOES_ON}|(back |over )?({TO}|past|{GO}) ))"
    r"|back up(?= (,|and|then) (turn|go|walk|move) )"
    rf"|({_SETS_OFF}|take(?= ({_SOME_WAY}) ))( ({_ON}))*( (back )?over| up| back(?= to ))?"
    rf"(?= ({_GOES_ON}))|({_SETS_OFF}|take)( ({_ON}))* ({_SOME_WAY})( ({_ON}))*(?= ({TO}) )"
)
TURN_SOMEHOW = (
    rf"turn(?= (and|,|then|to) ({GO}|cross) )|({_SETS_OFF}|take) ({_SOME_WAY}|step)"
    rf" (to (the|your) )?(left|right)(?= ({_GOES_ON}))"
    rf"|{_SETS_OFF}(( ({_ON}))+ and( then)?( slightly)?|( very)? slightly| diagonally)"
    rf"( to (the|your))? (left|right)(?= ((to|toward) the|to ({_ONWARD_VERB})) )"
    rf"|{_SETS_OFF} right(?= to the )"  # a side, or "straight": either way it leads to the place
)
JOINT_WORDS = r"[,.]|and|then|but|before|after|afterwards?|please|thanks|now|first|when"
CLAUSE_END = rf"(?= ($|({JOINT_WORDS}) ))"
# A sign that more legs follow.
ONWARD = rf"then|(and|[,.]) ({MOVE}|{STOP}|{PASS}|{VISIT}|{LEAVE}|turn|take|make|(in)?to)"
AFTER_BARE_NOUN = (
    rf"([,.] |(please|now|thanks|thank you) )*(?:[,.]|please|now|thanks|thank you)(?= $)"
    rf"|(, )?((and )?then|(and|,) the|{AVOID}|without|via|but)"
)

_DAY = r"(mon|tues|wednes|thurs|fri|satur|sun)day"
_CLOCK = (
    r"\d\d?([.] ?\d\d| , \d\d)? ?([ap]m|[ap] \. m|o'?clock|h)|\d\d? , \d\d|\w+ o'?clock|noon"
    r"|mid(day|night)|dawn|dusk|sun(rise|set)|(lunch|dinner|bed|tea) ?time"
    rf"|(half|(a )?quarter)( past| to)? (\d\d?|{COUNT}|one|eleven|twelve)(?= ($|[,.] |and |then ))"
)
_EVENT = (
    r"(the |my |our |your )?(meeting|call|lunch|dinner|breakfast|break|shift|class|party|work)"
    r"(?= ($|[,.] |and |then |go |please ))"
)
_SPAN = r"(second|sec|minute|min|hour|day|week|morning|afternoon|evening|night|weekend)s?"
WHEN = (
    rf"(at|by|before|after|around|until|from) ({_CLOCK})|(at|by) (\d\d?|{COUNT}|one|eleven|twelve"
    rf"|night|lunch|dinner|breakfast)(?= ($|[,.] |and |then ))|((on|next|every) )?{_DAY}s?"
    rf"|(in|within)( \S+){{1,3}} {_SPAN}(?! (stand|table|light|room|bed) )"
    rf"|(this|next|every|each)( \S+)? {_SPAN}(?! (stand|table|light|room|bed) )"
    rf"|(before|after|during|until) {_EVENT}|\d\d?([.]\d\d)? ?[ap]m|sometime"
    r"|tomorrow|tonight|today|soon|daily|hourly|nightly|in a (bit|while|moment)"
    r"|later( on)?(?= ($|\. $|please ))"
)

# With no punctuation, these are all that show where a noun ends and the next clause begins.
CLAUSE_START = (
    rf"({MOVE}|{STOP}|{PASS}) ({TO}|{AT}|{PAST}|{BETWEEN}|there)|({TAKE}) ({PATH})|{AVOID}|{NOT}"
    rf"|({PASS}|{VISIT}) ({DETERMINER})|passing|visit|approach|goto|en route|followed by"
    r"|(make|making|be|being) (sure|careful)|taking care|remember|try|prior to|beforehand"
    rf"|({LEAVE}|{CROSS}) ({DETERMINER})|(make|hang) an?|veer|enter|exit (\S+room|kitchen|through)"
    rf"|({GO}) (left|right|straight|forwards?|back|out|down|up|\d\S*)|forwards?|passed"
    rf"|{MANNER}|first|second|third|last|next|later|pls|plz|just|stop(?= ($|[,.] ))"
    rf"|{IN_ORDER}|{SHORTEST}|asap|thx|(right|straight) away|actually|sorry|oops|{WHEN}"
    rf"|{_ENDING_TAG}"
)

# Places that only a model can judge. "On the left" is one, and "on the left shelf" is not.
_SPOT = (
    r"(far |back |top |bottom |opposite )?"
    r"(left|right|middle|centre|center|corner|back|front|end|side)"
)
NO_NOUN = rf"(?= ($|[,.] |({'|'.join(sorted(FUNCTION_WORDS))}|{CLAUSE_START}) ))"
WHEREABOUTS = (
    r"(on|to(?! the (corner|end|middle|cent|(front|back|side) of))|at|in)"
    r"( the| your| my|(?= (left|right) ))"
    rf" {_SPOT}( hand| side| corner| wall|-hand side)*{NO_NOUN}"
    rf"|(on|against) (the|a) (floor|ground|wall|ceiling){NO_NOUN}"
    rf"|({CLOSEST}|{FARTHEST}|{NEAR}|{SIDE}) (you|me)|(straight )?ahead( of you)?|over there"
)
