// The part of a Store that keeps accounts and admin tokens, which is the same in both databases.
#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "services/store/sql/accounts.h"
#include "services/store/sql/admin_tokens.h"
#include "services/store/sql/transactional_store.h"

namespace umwelt {

template <typename Connection>
class AccountStore : public TransactionalStore<Connection> {
 public:
  absl::StatusOr<Account> CreateAccount(const std::string& name, const std::string& password_hash,
                                        v1::Row character,
                                        const std::optional<LinkedLogin>& login) override {
    return this->Writing([&] {
      this->LockRevision();
      const EntityId id = sql::CreateCharacter(db(), AccountId::kNone, name, character);
      const auto number = static_cast<int64_t>(Raw(id));
      sql::InsertAccount(db(), AccountId{number}, password_hash);
      if (login) sql::Link(db(), AccountId{number}, *login);
      this->history()->NoteAccount(number);
      return sql::AccountOf(db(), id);
    });
  }

  absl::StatusOr<Account> FindAccount(const std::string& name) override {
    return Find(sql::kAccountByName, "there is no account " + Sanitize(name), NameKey(name));
  }

  absl::StatusOr<Account> FindAccountOf(EntityId character) override {
    return this->Reading([&] { return sql::AccountOf(db(), character); });
  }

  absl::StatusOr<Account> FindAccountByToken(const std::string& token_hash, Time now) override {
    return Find(sql::kAccountByToken, "the token is unknown or has expired", sql::Blob{token_hash},
                MillisOf(now));
  }

  absl::StatusOr<Account> FindAccountByLogin(const std::string& key) override {
    return Find(sql::kAccountByLogin, "no account has that login", sql::Blob{key});
  }

  absl::StatusOr<std::vector<AccountCharacter>> CharactersOf(AccountId account) override {
    const absl::StatusOr<Account> found = Find(sql::kAccountById, "", account);
    if (!found.ok() && !absl::IsNotFound(found.status())) return found.status();
    return found.value_or(Account()).characters;
  }

  absl::StatusOr<std::vector<LinkedLogin>> Logins(AccountId account) override {
    return this->Reading([&] { return sql::Logins(db(), account); });
  }

  absl::StatusOr<std::vector<AccountCharacter>> Characters() override {
    return this->Reading([&] { return sql::Characters(db()); });
  }

  absl::Status SetBan(AccountId account, const Ban& ban) override {
    return this->Writing([&] {
      if (!sql::LockAccount(db(), account))
        throw sql::Error(absl::NotFoundError("there is no account with that id"));
      db().Send("DELETE FROM bans WHERE account = $1", account);
      if (ban.until == Time()) return;
      db().Send("INSERT INTO bans VALUES ($1, $2, $3)", account, MillisOf(ban.until), ban.reason);
    });
  }

  absl::Status DeleteToken(const std::string& token_hash) override {
    return this->Writing(
        [&] { db().Send("DELETE FROM tokens WHERE hash = $1", sql::Blob{token_hash}); });
  }

  absl::Status DeleteCharacter(EntityId character) override {
    return this->Writing([&] { sql::DeleteCharacter(db(), character); });
  }

  absl::Status AddToken(const std::string& token_hash, const Account& account, Time now,
                        Time expires) override {
    return Changing(account, [&] {
      db().Send("DELETE FROM tokens WHERE expires_ms <= $1", MillisOf(now));
      db().Send("INSERT INTO tokens VALUES ($1, $2, $3, $4)", sql::Blob{token_hash}, account.id,
                MillisOf(expires), account.character);
    });
  }

  absl::Status RevokeTokens(const Account& account) override {
    return Changing(account, [&] { sql::RevokeTokens(db(), account); });
  }

  absl::StatusOr<Account> SetPassword(const Account& account, const std::string& password_hash,
                                      bool revoke) override {
    return Changing(account, [&] {
      db().Send("UPDATE accounts SET password_hash = $2 WHERE id = $1", account.id, password_hash);
      Account changed = account;
      changed.password_hash = password_hash;
      if (revoke) sql::RevokeTokens(db(), changed);
      changed.generation += revoke ? 1 : 0;
      return changed;
    });
  }

  absl::Status Link(const Account& account, const LinkedLogin& login) override {
    return Changing(account, [&] { sql::Link(db(), account.id, login); });
  }

  absl::Status Unlink(const Account& account, const std::string& key) override {
    return Changing(account, [&] { sql::Unlink(db(), account, key); });
  }

  absl::Status AddCharacter(const Account& account, const std::string& name, v1::Row character,
                            size_t max_characters) override {
    return this->Writing([&] {
      this->LockRevision();
      sql::LockUnchanged(db(), account);
      const EntityId id = sql::AddCharacter(db(), account.id, name, character, max_characters);
      this->history()->NoteAccount(static_cast<int64_t>(Raw(id)));
    });
  }

  absl::Status BeginDeletion(const Account& account, EntityId character) override {
    return Changing(account, [&] { sql::BeginDeletion(db(), account.id, character); });
  }

  absl::Status AddAdminToken(const ScopedToken& token) override {
    return this->Writing([&] { sql::AddAdminToken(db(), token); });
  }

  absl::StatusOr<ScopedToken> FindAdminToken(const std::string& hash) override {
    return this->Reading([&] {
      std::vector<ScopedToken> found = sql::ReadAdminTokens(
          db().Query("SELECT * FROM admin_tokens WHERE hash = $1", sql::Blob{hash}));
      if (found.empty()) throw sql::Error(absl::NotFoundError("there is no such admin token"));
      return std::move(found.front());
    });
  }

  absl::Status DeleteAdminToken(const std::string& name) override {
    return this->Writing([&] {
      if (db().Run("DELETE FROM admin_tokens WHERE name = $1", Sanitize(name)) == 0)
        throw sql::Error(absl::NotFoundError("there is no admin token called " + Sanitize(name)));
    });
  }

  absl::StatusOr<std::vector<ScopedToken>> AdminTokens() override {
    return this->Reading([&] {
      return sql::ReadAdminTokens(db().Query("SELECT * FROM admin_tokens ORDER BY name"));
    });
  }

 protected:
  using TransactionalStore<Connection>::db;

 private:
  absl::StatusOr<Account> Find(const char* select, const std::string& missing,
                               const auto&... values) {
    return this->Reading([&] { return sql::ReadAccount(db().Query(select, values...), missing); });
  }

  auto Changing(const Account& account, const auto& change) {
    return this->Writing([&] {
      sql::LockUnchanged(db(), account);
      return change();
    });
  }
};

}  // namespace umwelt
