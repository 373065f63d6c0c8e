// What every backend must do with accounts and admin tokens.
#include "tests/services/store/backends.h"

namespace umwelt {
namespace {

using absl::StatusCode;
using testing::ElementsAre;
using testing::IsEmpty;

auto HasChanged() { return Fails(StatusCode::kUnauthenticated, "changed"); }

LinkedLogin Device(const std::string& key) { return {.key = key, .linked = TimeOf(1)}; }
LinkedLogin IssuersUser(const std::string& key) { return {key, "https://id", "sub", TimeOf(2)}; }

class AccountContract : public BackendTest {
 protected:
  Account Add(const Account& account, const std::string& name) {
    EXPECT_THAT(store.AddCharacter(account, name, NewbornRow(), 8), IsOk());
    return Must(store.FindAccount(name));
  }

  std::vector<std::string> LoginKeys(const Account& account) {
    std::vector<std::string> keys;
    for (const LinkedLogin& login : Must(store.Logins(account.id))) keys.push_back(login.key);
    return keys;
  }
};

INSTANTIATE_TEST_SUITE_P(Backends, AccountContract, AllBackends(),
                         [](const auto& backend) { return backend.param.name; });

TEST_P(AccountContract, AnAccountComesWithItsCharacter) {
  const Account made = Must(store.CreateAccount("Émile", "hash", NewbornRow()));
  EXPECT_EQ(made.character, CharacterId(1));
  EXPECT_TRUE(Stored(1).state().character().newborn());
  EXPECT_THAT(store.CreateAccount("éMILE", "other", NewbornRow()),
              Fails(StatusCode::kAlreadyExists, "taken"));
  EXPECT_FALSE(store.CreateAccount("Bob", "hash", v1::Row()).ok());

  const Account found = Must(store.FindAccount("ÉMILE"));
  EXPECT_EQ(found.name, "Émile");
  EXPECT_EQ(found.password_hash, "hash");
  EXPECT_THAT(store.FindAccount("Bob"), Fails(StatusCode::kNotFound, "Bob"));
  EXPECT_EQ(Must(store.Characters()).size(), 1);
  EXPECT_EQ(AllRows(store).size(), 1);
}

TEST_P(AccountContract, TokensExpireAndAreForgotten) {
  const Account ann = Must(store.CreateAccount("Ann", "", NewbornRow()));
  const std::string hash("\0\xff", 2);
  ASSERT_THAT(store.AddToken(hash, ann, TimeOf(0), TimeOf(100)), IsOk());
  EXPECT_EQ(Must(store.FindAccountByToken(hash, TimeOf(99))).name, "Ann");
  EXPECT_THAT(store.FindAccountByToken(hash, TimeOf(100)), Fails(StatusCode::kNotFound, "expired"));
  EXPECT_FALSE(store.FindAccountByToken(std::string(1, '\0'), TimeOf(0)).ok());

  ASSERT_THAT(store.AddToken("later", ann, TimeOf(100), TimeOf(200)), IsOk());
  EXPECT_FALSE(store.FindAccountByToken(hash, TimeOf(0)).ok());
  EXPECT_THAT(store.AddToken("x", {.id = AccountId{9}}, TimeOf(0), TimeOf(1)), HasChanged());
}

TEST_P(AccountContract, NoAccountHasANameThatIsNotText) {
  for (const std::string& name : {std::string("a\0b", 3), std::string("\xff")}) {
    EXPECT_THAT(store.FindAccount(name), Fails(StatusCode::kNotFound, "no account"));
  }
}

TEST_P(AccountContract, ABanIsFoundWithItsAccountUntilItIsLifted) {
  const Account ann = Must(store.CreateAccount("Ann", "", NewbornRow()));
  ASSERT_THAT(store.AddToken("t", ann, TimeOf(0), TimeOf(100)), IsOk());
  ASSERT_THAT(store.SetBan(ann.id, {TimeOf(5), "first"}), IsOk());
  ASSERT_THAT(store.SetBan(ann.id, {Time::max(), "spam"}), IsOk());
  EXPECT_EQ(Must(store.FindAccount("Ann")).ban.until, Time::max());
  EXPECT_EQ(Must(store.FindAccountByToken("t", TimeOf(0))).ban.reason, "spam");

  ASSERT_THAT(store.SetBan(ann.id, {}), IsOk());
  EXPECT_EQ(Must(store.FindAccount("Ann")).ban.until, Time());
  EXPECT_THAT(store.SetBan(AccountId{9}, {}), Fails(StatusCode::kNotFound, "no account"));
}

TEST_P(AccountContract, ANewPasswordRevokesTokensAndLoginsUnderWay) {
  const Account ann = Must(store.CreateAccount("Ann", "old", NewbornRow()));
  const Account bob = Must(store.CreateAccount("Bob", "old", NewbornRow()));
  ASSERT_THAT(store.AddToken("ann", ann, TimeOf(0), TimeOf(100)), IsOk());
  ASSERT_THAT(store.AddToken("bob", bob, TimeOf(0), TimeOf(100)), IsOk());
  ASSERT_THAT(store.SetPassword(ann, "new", /*revoke=*/true), IsOk());
  EXPECT_EQ(Must(store.FindAccount("Ann")).password_hash, "new");
  EXPECT_FALSE(store.FindAccountByToken("ann", TimeOf(0)).ok());
  EXPECT_THAT(store.FindAccountByToken("bob", TimeOf(0)), IsOk());
  EXPECT_THAT(store.AddToken("late", ann, TimeOf(0), TimeOf(100)), HasChanged());
}

TEST_P(AccountContract, AnAccountIsDeletedWholeOnlyWhileParked) {
  const Account ann = Must(store.CreateAccount("Ann", "", NewbornRow()));
  ASSERT_THAT(store.AddToken("t", ann, TimeOf(0), TimeOf(100)), IsOk());
  ASSERT_THAT(store.SetBan(ann.id, {Time::max(), ""}), IsOk());
  served.Put({RowOf(1, "human", kInn), RowOf(10, "bag", ann.character), RowOf(20, "loaf", kInn)});
  EXPECT_THAT(store.DeleteCharacter(ann.character), Fails(StatusCode::kAborted, "not parked"));
  EXPECT_THAT(store.FindAccountByToken("t", TimeOf(0)), IsOk());

  served.Put({RowOf(1, "human", kInn, kVillage, v1::PRESENCE_PARKED)});
  ASSERT_THAT(store.DeleteCharacter(ann.character), IsOk());
  EXPECT_THAT(Ids(AllRows(store)), ElementsAre(20));
  EXPECT_THAT(store.DeleteCharacter(ann.character), Fails(StatusCode::kNotFound, "no account"));
  EXPECT_EQ(Must(store.CreateAccount("Ann", "", NewbornRow())).character, CharacterId(2));
  EXPECT_EQ(Must(store.FindAccount("Ann")).ban.until, Time());
  EXPECT_FALSE(store.FindAccountByToken("t", TimeOf(0)).ok());
}

TEST_P(AccountContract, NoNameLooksLikeAnother) {
  const Account bill = Must(store.CreateAccount("Bill", "", NewbornRow()));
  Must(store.CreateAccount("Mary Ann", "", NewbornRow()));
  Must(store.CreateAccount("Coco", "", NewbornRow()));
  for (const char* name : {"BiII", "Bi11", "bill", "rnary_ann", "C0C0", "Сосо"}) {
    const auto taken = Fails(StatusCode::kAlreadyExists, "looks like");
    EXPECT_THAT(store.CreateAccount(name, "", NewbornRow()), taken) << name;
    EXPECT_THAT(store.AddCharacter(bill, name, NewbornRow(), 8), taken) << name;
  }
  EXPECT_THAT(store.FindAccount("BiII"), Fails(StatusCode::kNotFound, "no account"));
  EXPECT_EQ(Must(store.FindAccount("MARY_ANN")).name, "Mary Ann");
  EXPECT_EQ(AllRows(store).size(), 3);
}

TEST_P(AccountContract, AnAccountHasABoundedNumberOfCharacters) {
  const Account ann = Must(store.CreateAccount("Ann", "hash", NewbornRow()));
  const Account alt = Add(ann, "Alt");
  EXPECT_EQ(alt.id, ann.id);
  EXPECT_EQ(alt.character, CharacterId(2));
  EXPECT_EQ(alt.password_hash, "hash");
  EXPECT_EQ(alt.chosen().kind, "human");
  EXPECT_EQ(Must(store.FindAccountOf(alt.character)).name, "Alt");
  EXPECT_EQ(Must(store.CharactersOf(ann.id)).size(), 2);
  EXPECT_THAT(store.AddCharacter(ann, "Third", NewbornRow(), 2),
              Fails(StatusCode::kOutOfRange, "at most 2"));
  ASSERT_THAT(store.SetBan(ann.id, {Time::max(), "spam"}), IsOk());
  EXPECT_EQ(Must(store.FindAccount("Alt")).ban.reason, "spam");
}

TEST_P(AccountContract, ANewCharacterGetsTheLongestMuteOfTheOthers) {
  const Account ann = Must(store.CreateAccount("Ann", "", NewbornRow()));
  const Account alt = Add(ann, "Alt");
  EXPECT_FALSE(Stored(2).state().character().has_mute());
  const auto mute = [&](EntityId character, int64_t until_ms) {
    return store.AlterParked(character, [=](v1::Row& row) {
      row.mutable_state()->mutable_character()->mutable_mute()->set_until_ms(until_ms);
    });
  };
  ASSERT_THAT(mute(ann.character, 5), IsOk());
  ASSERT_THAT(mute(alt.character, 9), IsOk());
  EXPECT_EQ(Stored(Raw(Add(ann, "Third").character)).state().character().mute().until_ms(), 9);
}

TEST_P(AccountContract, ATokenPlaysItsCharacterUntilThatIsDeleted) {
  const Account ann = Must(store.CreateAccount("Ann", "", NewbornRow(), Device("phone")));
  const Account alt = Add(ann, "Alt");
  ASSERT_THAT(store.AddToken("t", alt, TimeOf(0), TimeOf(100)), IsOk());
  EXPECT_EQ(Must(store.FindAccountByToken("t", TimeOf(0))).name, "Alt");
  ASSERT_THAT(store.BeginDeletion(ann, alt.character), IsOk());
  EXPECT_TRUE(Must(store.FindAccount("Alt")).chosen().deleting);
  EXPECT_EQ(Must(store.FindAccountByToken("t", TimeOf(0))).name, "Ann");
  EXPECT_THAT(store.BeginDeletion(ann, ann.character), Fails(StatusCode::kOutOfRange, "last"));
  EXPECT_FALSE(Must(store.FindAccount("Ann")).chosen().deleting);
  ASSERT_THAT(store.DeleteCharacter(alt.character), IsOk());
  EXPECT_EQ(Must(store.FindAccountByToken("t", TimeOf(0))).name, "Ann");
}

TEST_P(AccountContract, AnAccountOutlivesItsFirstCharacterAndGoesWithItsLast) {
  const Account ann = Must(store.CreateAccount("Ann", "", NewbornRow(), Device("phone")));
  const Account alt = Add(ann, "Alt");
  const Account bob = Must(store.CreateAccount("Bob", "", NewbornRow()));
  EXPECT_THAT(store.BeginDeletion(ann, bob.character), Fails(StatusCode::kNotFound, "no such"));
  ASSERT_THAT(store.DeleteCharacter(ann.character), IsOk());
  EXPECT_EQ(Must(store.FindAccountByLogin("phone")).name, "Alt");

  ASSERT_THAT(store.BeginDeletion(ann, EntityId::kNone), IsOk());
  EXPECT_THAT(store.AddCharacter(ann, "Late", NewbornRow(), 8),
              Fails(StatusCode::kOutOfRange, "being deleted"));
  ASSERT_THAT(store.DeleteCharacter(alt.character), IsOk());
  EXPECT_THAT(Must(store.CharactersOf(ann.id)), IsEmpty());
  EXPECT_THAT(store.Link(ann, Device("tablet")), HasChanged());
  EXPECT_THAT(store.Link(bob, Device("phone")), IsOk());
}

TEST_P(AccountContract, ALoginIsOneAccountsAndTheLastWayInStays) {
  const Account ann = Must(store.CreateAccount("Ann", "", NewbornRow(), Device("phone")));
  const auto anothers = Fails(StatusCode::kAlreadyExists, "another account");
  EXPECT_THAT(store.CreateAccount("Bob", "", NewbornRow(), Device("phone")), anothers);
  const Account bob = Must(store.CreateAccount("Bob", "hash", NewbornRow()));
  EXPECT_THAT(store.Link(bob, Device("phone")), anothers);
  EXPECT_THAT(store.Unlink(bob, "phone"), Fails(StatusCode::kNotFound, "no such login"));
  EXPECT_THAT(store.Link(ann, Device("phone")), IsOk());
  EXPECT_THAT(store.Unlink(ann, "phone"), Fails(StatusCode::kOutOfRange, "only way in"));
  ASSERT_THAT(store.Link(ann, IssuersUser("jwt")), IsOk());
  EXPECT_THAT(LoginKeys(ann), ElementsAre("phone", "jwt"));
  EXPECT_THAT(store.Unlink(ann, "phone"), IsOk());
  EXPECT_THAT(store.FindAccountByLogin("phone"), Fails(StatusCode::kNotFound, "no account"));

  for (size_t i = 0; i < kMaxLogins; ++i)
    ASSERT_THAT(store.Link(bob, Device(std::to_string(i))), IsOk());
  EXPECT_THAT(store.Link(bob, Device("more")), Fails(StatusCode::kOutOfRange, "at most 16"));
}

TEST_P(AccountContract, RevokingTokensUnlinksDevicesUnlessTheyAreTheOnlyWayIn) {
  const Account guest = Must(store.CreateAccount("Ann", "", NewbornRow(), Device("phone")));
  ASSERT_THAT(store.AddToken("t", guest, TimeOf(0), TimeOf(100)), IsOk());
  ASSERT_THAT(store.RevokeTokens(guest), IsOk());
  EXPECT_FALSE(store.FindAccountByToken("t", TimeOf(0)).ok());
  EXPECT_THAT(store.Link(guest, Device("thief")), HasChanged());

  const Account again = Must(store.FindAccountByLogin("phone"));
  ASSERT_THAT(store.Link(again, IssuersUser("jwt")), IsOk());
  ASSERT_THAT(store.RevokeTokens(again), IsOk());
  EXPECT_THAT(LoginKeys(again), ElementsAre("jwt"));
}

TEST_P(AccountContract, AFirstPasswordNeedRevokeNothing) {
  const Account guest = Must(store.CreateAccount("Ann", "", NewbornRow(), Device("phone")));
  ASSERT_THAT(store.AddToken("t", guest, TimeOf(0), TimeOf(100)), IsOk());
  const Account ann = Must(store.SetPassword(guest, "first", /*revoke=*/false));
  EXPECT_THAT(store.FindAccountByToken("t", TimeOf(0)), IsOk());
  EXPECT_THAT(LoginKeys(ann), ElementsAre("phone"));
  EXPECT_THAT(store.SetPassword(guest, "rival", /*revoke=*/false), HasChanged());

  const Account changed = Must(store.SetPassword(ann, "second", /*revoke=*/true));
  EXPECT_THAT(LoginKeys(ann), IsEmpty());
  ASSERT_THAT(store.AddToken("new", changed, TimeOf(0), TimeOf(100)), IsOk());
  ASSERT_THAT(store.DeleteToken("new"), IsOk());
  EXPECT_FALSE(store.FindAccountByToken("new", TimeOf(0)).ok());
}

TEST_P(AccountContract, AdminTokensAreFoundByHashAndDeletedByName) {
  ASSERT_THAT(store.AddAdminToken({"shop", "a", {"Send:grant", "Status"}, TimeOf(1), Time::max()}),
              IsOk());
  ASSERT_THAT(store.AddAdminToken({"login", "b", {"IssueToken"}, TimeOf(2), TimeOf(3)}), IsOk());
  EXPECT_THAT(store.AddAdminToken({"shop", "c", {"Ban"}}),
              Fails(StatusCode::kAlreadyExists, "shop"));
  const ScopedToken shop = Must(store.FindAdminToken("a"));
  EXPECT_THAT(shop.scope, ElementsAre("Send:grant", "Status"));
  EXPECT_EQ(shop.expires, Time::max());
  EXPECT_EQ(Must(store.AdminTokens()).front().name, "login");
  ASSERT_THAT(store.DeleteAdminToken("shop"), IsOk());
  EXPECT_THAT(store.FindAdminToken("a"), Fails(StatusCode::kNotFound, "no such"));
  EXPECT_THAT(store.DeleteAdminToken("shop"), Fails(StatusCode::kNotFound, "shop"));
}

}  // namespace
}  // namespace umwelt
