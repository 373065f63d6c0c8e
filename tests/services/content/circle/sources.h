// Two small worlds for the importer, in CircleMUD's format and in tbaMUD's.
#pragma once

#include <string_view>

namespace umwelt {

struct CircleSource {
  std::string_view rooms, mobs, objects, zone;
};

inline constexpr CircleSource kFarm = {
    .rooms = R"(#100
The Farm Yard~
   Hens scratch about in the straw, between the pump and the long
wall of the barn.  Write to farm@home.
~
1 c 2
D0
The barn looms.
~
door barn~
1 102 101
D1
Fields stretch away.
~
~
0 -1 -1
D2
~
~
0 -1 999
E
pump handle~
It is rusty.
~
S
#101
The Barn~
It is dim.
~
1 257 0
D2
~
door~
1 102 100
S
$
)",
    .mobs = R"(#100
farmer~
the farmer~
The farmer leans on a fork.
~
She is weathered.
~
b 0 0 S
1 20 9 1d1+1 1d2+0
5 10
8 8 2
#101
hen~
a brown hen~
A hen pecks here.
~
~
ceg 0 0 E
1 20 9 1d1+1 1d2+0
0 10
8 8 0
Str: 3
E
$
)",
    .objects = R"(#100
bin~
a corn bin~
A bin stands here.~
~
15 0 0
50 13 102 0
90 0 0
E
label~
It says "Corn".
~
E
bin corn~
It is made of tin.
~
#101
egg~
an egg~
An egg lies here.~
~
19 0 a
1 0 0 0
1 1 0
A
1 1
#102
key~
a key~
A key lies here.~
~
18 0 1
0 0 0 0
1 0 0
$
)",
    .zone = R"(#1
The Farm~
100 199 15 2
* Written by Ann Example
M 0 100 1 100   The farmer
E 1 102 9 17
M 0 100 1 101   One too many
G 1 101 9
M 0 101 9 100
M 1 101 9 100
O 0 100 1 101
P 1 101 9 100
O 0 101 9 100
R 0 100 101
D 0 100 0 2
D 0 101 2 1
O 0 555 1 100
S
$
)",
};

inline constexpr CircleSource kRoost = {
    .rooms =
        "#100\r\n@RCaf\u00E9@n~\r\nMail @[F500]me@@home.\r\n~\r\n1 4 0 0 0 0\r\n"
        "D7\r\n~\r\npanel~\r\n3 65535 100\r\nS\r\nT 5\r\n$~\r\n",
    .mobs =
        "#100\nowl~\nan owl~\nAn owl.\n~\n~\n2 0 0 0 4 0 0 0 0 E\n1 2 3 1d1+1 1d1+1\n0 0\n"
        "8 8 1\nE\nT 6\n$\n",
    .objects =
        "#100\nowl~\nan owl~\nA toy.~\n~\n1 0 0 0 0 ao 0 0 0 0 0 0 0\n0 0 -1 0\n1 1 1 5 0\n"
        "T 7\nE\nowl~\nIt glows.\n~\n$~\n",
    .zone =
        "#1\nAnn~\nThe Roost~\n100 199 10 2 d 0 0 0 1 9\nM 0 100 1 100 \t(an owl)\n"
        "T 1 0 6 100\nV 1 0 0 100 mood calm\nG 1 100 9 -1\nS\n$\n",
};

}  // namespace umwelt
