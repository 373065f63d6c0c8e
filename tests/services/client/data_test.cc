#include "services/client/data.h"

#include <gtest/gtest.h>

namespace umwelt {
namespace {

TEST(DataValueTest, IsWrittenInBracesAndReadByKey) {
  v1::Thing teacher;
  teacher.set_handle(7);
  const DataValue data = DataValue::Record({{"skill", "swords"},
                                            {"teacher", teacher},
                                            {"none", {}},
                                            {0, DataValue::List({true, 2, 0.5})}});
  EXPECT_EQ(data["skill"].proto().text(), "swords");
  EXPECT_EQ(data["teacher"].proto().handle(), 7);
  EXPECT_EQ(data.proto().record().fields_size(), 3);
  EXPECT_TRUE(data["none"]["deeper"].nil());
  EXPECT_TRUE(data[""].nil());
  EXPECT_TRUE(data[0].items().at(0).proto().flag());
  EXPECT_EQ(data[0].items().at(1).number(), 2);
  EXPECT_EQ(data[0].items().at(2).number(), 0.5);
}

TEST(DataValueTest, OneOrTwoTextsInBracesAreNotTakenForIterators) {
  EXPECT_EQ(DataValue::Record({{"a", "b"}})["a"].proto().text(), "b");
  EXPECT_EQ(DataValue::List({"a", "b"}).items().at(1).proto().text(), "b");
}

}  // namespace
}  // namespace umwelt
