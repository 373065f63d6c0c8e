// Small Tiled maps, for tests and as seeds for fuzzing.
#pragma once

#include <array>
#include <string_view>
#include <utility>

namespace umwelt {

// By compression, in base64: the six tiles of "#.." over ".##", one of them flipped.
inline constexpr auto kPackedTiles = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"", "AQAAAAAAAAAAAAAAAAAAAAEAAIABAAAA"},
    {"zlib", "eJxjZEAFjAwMDUDMAAACvACE"},
    {"gzip", "H4sIAAAAAAACA2NkQAWMDAwNQMwAAG54FOcYAAAA"},
    {"zstd", "KLUv/QRYhQAAUAEAAQAAgAEAAAABADLAAix1EKI="},
});

// A million zero bytes, in zstd and base64.
inline constexpr std::string_view kPackedMegabyte =
    "KLUv/QRoTAAACAABAPz/ORACAgAQAAIAEAACABAAAgAQAAIAEAACABAAAwAQAPE+FuE=";

// Its west column is walled off, and its inn has a door in a wall.
inline constexpr std::string_view kTownMap = R"(<?xml version="1.0" encoding="UTF-8"?>
<map version="1.10" orientation="orthogonal" width="6" height="4" tilewidth="16" tileheight="16">
 <properties>
  <property name="Name" value="Old Town"/>
  <property name="music" value="lute.ogg"/>
 </properties>
 <tileset firstgid="1" source="parts/stones.tsx"/>
 <imagelayer name="Sky"/>
 <layer name="Collision" width="6" height="4">
  <data encoding="csv">
0,1,1,1,1,1,
0,1,0,0,0,0,
0,1,0,0,0,0,
0,1,0,0,0,1
</data>
 </layer>
 <objectgroup name="Things">
  <object id="1" name="To the Inn" type="Warp" x="48" y="0" width="16" height="16">
   <properties>
    <property name="dest_map" value="town-2"/>
    <property name="dest_x" value="-1"/>
    <property name="dest_y" value="-1"/>
   </properties>
  </object>
  <object id="2" class="portal" x="88" y="24">
   <properties>
    <property name="targetMap" value="atlantis"/>
   </properties>
   <point/>
  </object>
  <object id="3" name="SewerRat" type="spawn" x="32" y="32" width="32" height="32">
   <properties>
    <property name="max_beings" value="3"/>
    <property name="death" value="90000"/>
   </properties>
  </object>
  <object id="4" name="Player Start" x="72" y="40">
   <point/>
  </object>
  <object id="5" type="chest" x="64" y="16" width="16" height="16"/>
  <object id="6" template="parts/crow.tx" x="0" y="0"/>
 </objectgroup>
</map>
)";

// Infinite, from column -2 and row -2.
inline constexpr std::string_view kInnMap = R"({ "type": "map", "orientation": "orthogonal",
 "infinite": true, "width": 30, "height": 20, "tilewidth": 16, "tileheight": 16,
 "tilesets": [{ "firstgid": 1, "source": "parts/stones.tsx" }],
 "layers": [
  { "type": "group", "name": "Ground floor", "layers": [
    { "type": "tilelayer", "name": "Furniture", "chunks": [
      { "x": -2, "y": -2, "width": 2, "height": 2, "data": [ 2, 2, 0, 0 ] },
      { "x": 0, "y": 0, "width": 2, "height": 2, "data": [ 0, 3, 0, 0 ] }] }] },
  { "type": "objectgroup", "name": "Doors", "objects": [
    { "id": 1, "x": -32, "y": 0,
      "polygon": [{ "x": 0, "y": 0 }, { "x": 40, "y": 32 }, { "x": 0, "y": 32 }],
      "properties": [
       { "name": "map", "type": "file", "value": "town-1.tmx" },
       { "name": "dest_x", "type": "int", "value": 5 },
       { "name": "dest_y", "type": "int", "value": 0 }] }] }]
}
)";

// Tile 1 is plain, 2 has a shape, and 3 is mud.
inline constexpr std::string_view kStonesTileset = R"(<?xml version="1.0" encoding="UTF-8"?>
<tileset name="stones" tilewidth="16" tileheight="16">
 <image source="stones.png" width="48" height="16"/>
 <tile id="1">
  <objectgroup>
   <object id="1" x="1" y="1" width="4" height="4">
    <ellipse/>
   </object>
  </objectgroup>
 </tile>
 <tile id="2">
  <properties>
   <property name="terrain" value="mud"/>
  </properties>
 </tile>
</tileset>
)";

inline constexpr std::string_view kCrowTemplate = R"(<?xml version="1.0" encoding="UTF-8"?>
<template>
 <object name="Crow" type="Spawn"/>
</template>
)";

inline constexpr auto kTownFiles = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"town-1.tmx", kTownMap},
    {"town-2.tmj", kInnMap},
    {"parts/stones.tsx", kStonesTileset},
    {"parts/crow.tx", kCrowTemplate},
});

}  // namespace umwelt
