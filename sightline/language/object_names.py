"""The lexicon: what English calls the things indoors. Model-written, from general knowledge."""

# One thing to a line, under each of its names.
SYNONYMS = """
sofa, couch, settee, loveseat, sectional
armchair, easy chair, lounge chair
office chair, desk chair, swivel chair, computer chair
ottoman, footstool, pouf, pouffe, footrest, hassock
bean bag, bean bag chair
nightstand, night table, bedside table, bedside cabinet, bed table
coffee table, tea table, cocktail table
side table, end table
dining table, dinner table, dining room table
dressing table, vanity table, makeup table
conference table, meeting table
desk, writing table, writing desk
workbench, work table
cabinet, cupboard
file cabinet, filing cabinet
tv cabinet, tv stand, tv unit, tv console, tv bench, media console, entertainment center
dresser, chest of drawers, bureau
wardrobe, closet, armoire
sideboard, credenza, buffet
bookcase, bookshelf, book rack
shelf, shelving, shelving unit, shelf unit
counter, countertop, worktop
coat rack, coat stand, hat stand, hall tree
towel rack, towel rail, towel bar, towel holder
shoe rack, shoe shelf
crib, cot
pillow, cushion
quilt, duvet, comforter, bedspread
carpet, rug
doormat, welcome mat
curtain, drape, drapery
blind, window shade
folding screen, room divider, partition, partition wall, privacy screen, divider
tv, television, telly, tv set, television set, tv screen
remote, remote control, remote controller, tv remote
monitor, computer screen, computer display
computer, pc, desktop computer
laptop, laptop computer, notebook computer
phone, telephone
cell phone, mobile phone, smartphone
speaker, loudspeaker
projector screen, projection screen
copier, photocopier, copy machine
whiteboard, dry erase board, marker board
blackboard, chalkboard
bulletin board, notice board, pinboard, corkboard
refrigerator, fridge, icebox
stove, cooker, cooktop, hob, stovetop
microwave, microwave oven
range hood, extractor hood, cooker hood, exhaust hood
coffee machine, coffee maker, espresso machine
kettle, tea kettle
water cooler, water dispenser
drinking fountain, water fountain
washing machine, washer
dryer, drier, tumble dryer
vacuum, vacuum cleaner, hoover
air conditioner, ac, ac unit, air conditioning, aircon
radiator, heater
fireplace, hearth
sink, basin, washbasin
faucet, tap
bathtub, bath, tub
toilet, wc, lavatory, loo
toilet paper, toilet roll
trash can, trash bin, garbage can, garbage bin, rubbish bin, waste bin, dustbin, bin, litter bin
trash can, wastebasket, wastepaper basket, trash, refuse bin
recycling bin, recycle bin
laundry basket, hamper, laundry hamper
cart, trolley
pallet jack, pallet truck
box, carton
bucket, pail
barrel, cask
suitcase, luggage
backpack, rucksack, knapsack
handbag, purse
cup, mug
plate, dish
jug, pitcher
pan, frying pan, skillet
cutting board, chopping board
potted plant, plant, houseplant, pot plant, indoor plant
flowerpot, plant pot, planter
flower, bouquet, flower arrangement
picture, painting, artwork, wall art
photo, photograph
picture frame, photo frame
sculpture, statue
figurine, statuette
decoration, ornament, decor
decal, sticker
candle holder, candlestick
floor lamp, standing lamp, standard lamp
wall lamp, wall light, sconce
ceiling lamp, ceiling light
table lamp, desk lamp
flashlight, torch
soccer ball, football
eyeglasses, spectacles
hookah, shisha, water pipe
aquarium, fish tank
bicycle, bike
stroller, pram, pushchair
ladder, stepladder
stairs, staircase, stairway, stairwell
railing, handrail, banister, balustrade
column, pillar
elevator, lift
door frame, doorway
outlet, power outlet, socket, power socket
fire extinguisher, extinguisher
traffic cone, safety cone
charging station, charging dock, docking station
podium, lectern
dice, die
person, human
"""

# A general word covers its kinds, and not the other way round.
KINDS = """
picture: photo, poster
light: lamp, chandelier, lantern
seat: chair, sofa, stool, bench
shelf: bookcase
ball: football, basketball, volleyball
blanket: quilt
plant: potted bamboo, cactus, fern, bonsai
"""

# These stand for a thing only alone: a storage bin is no trash can, and a soap dish no plate.
WHOLE_NAME_ONLY = "bin, trash, dish, bath, tub, lift, ac, heater, cooker, washer, divider, buffet"

# Written as one word, and named by the second half.
COMPOUNDS = """
arm chair, wheel chair, high chair, deck chair, bar stool, foot stool, book shelf, door mat,
bath mat, day bed, bunk bed, work bench, mail box, tool box, shoe box, tea pot, tea cup, wine glass,
sauce pan, house plant, spot light, night light, white board, black board, chalk board, step ladder
"""

# The commonest things. The grammar uses them to settle doubtful readings.
EVERYDAY = """
armchair bag ball basket bathtub bed bench bin blanket board book bookcase bookshelf bottle bowl box
cabinet can candle carpet cart chair clock column computer couch counter cup cupboard curtain
cushion desk dishwasher door doorway drawer dresser easel fan fireplace flower fridge guitar jar
kettle keyboard ladder lamp lantern laptop machine magazine mat microwave mirror monitor mug
nightstand ottoman oven painting phone photo piano picture pillar pillow plant plate pot printer
rack refrigerator rug screen sculpture shelf shower sign sink sofa speaker stairs stand statue stool
stove suitcase table television toilet towel tray tv vase wardrobe whiteboard window
"""

# Real words a letter away from another, and other common ones, so that none is taken for a typo.
OTHER_WORDS = """
anchor apple ashtray balcony banner bathroom battery beam bedroom bell belt blender block boot
bracket broom brush butter button cable calendar camera canister casket caster ceiling chain charger
cloak cloth clothes coaster coffee container cooler copper cord cradle crate crater display dolly
drum dumbbell entrance fence file filter floor folder foosball fork freezer garage gate glass globe
grater hammer handle hanger header helmet holder hook jacket kitchen knife ledge letter locker
marker mattress mixer mop motor mouse napkin newspaper packet palette pallet panel paper pepper
planet plank plaster platter pocket pointer porter pottery projector racket rocker rocket roller
router ruler saucer scale scanner scooter shaker shell shoe shovel shutter slipper spoon spring
stair sticky stone strainer string switch tablet tile toaster tower toy trailer trainer treadmill
tree trunk umbrella wall wallet washer water winder wrench
"""
