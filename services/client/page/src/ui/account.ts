// The player's own account: its characters, its password, and leaving.
import type {v1} from 'umwelt-client';
import {button, byId, element, fill, messageOf} from '../dom.js';
import type {Child} from '../dom.js';
import type {Game} from '../game.js';
import type {Session} from '../session.js';
import {choiceField, field, fold, form, passwordField, selectField} from './form.js';

export class Account {
  /** A change is under way that closes the stream, and the page will reload after it. */
  closing = false;
  private info: v1.AccountInfo = {};

  constructor(private readonly session: Session, private readonly game: Game) {}

  async open(): Promise<void> {
    fill(byId('account-body'));
    byId<HTMLDialogElement>('account').showModal();
    try {
      await this.manage({});
    } catch (error) {
      fill(byId('account-body'), element('p', {className: 'refusal'}, messageOf(error)),
        button('Start again', () => this.session.restart()));
    }
  }

  private async manage(change: v1.ManageAccountRequest): Promise<void> {
    const {session} = this;
    const {account = {}, token} =
      await session.client.manageAccount({token: session.token, ...change});
    this.info = account;
    if (change.setPassword) session.forgetGuest();
    if (token) session.restart({token, guest: false});
    fill(byId('account-body'), !account.hasPassword && session.guest && element('p', {},
      'You are a guest: only this browser can get back in. Set a password to play from anywhere.'),
    this.characters(), this.newCharacter(), this.password(), this.leaving(), this.data());
  }

  private async close(change: () => Promise<void>): Promise<void> {
    this.closing = true;
    try {
      await change();
    } catch (error) {
      this.closing = false;
      throw error;
    }
  }

  /** A token is not enough for a change that could take the account from its owner. */
  private proof(password?: string): {password?: string, proof?: v1.Credential} {
    return this.info.hasPassword ? {password} : {proof: this.session.proof};
  }

  private proofField(): Child {
    return !!this.info.hasPassword && passwordField('Your password', 'password', false);
  }

  private characters(): Child {
    const {characters = []} = this.info;
    const playing = this.game.player.name;
    const others = characters.map(({name = ''}) => name).filter((name) => name !== playing);
    return element('section', {}, ...characters.map(({name, kind}) =>
      element('p', {className: 'row character'}, element('bdi', {}, name),
        element('small', {}, kind),
        name === playing ? element('em', {}, 'playing') :
          button('Play', () => this.session.restart({character: name})))),
    !!playing && others.length > 0 && fold('Delete a character',
      form('Delete the character for good',
        ({name, password}) => this.manage({deleteCharacter: name, ...this.proof(password)}),
        selectField('Which', 'name', ['', ...others]), this.proofField())));
  }

  private newCharacter(): Child {
    const {characters = [], maxCharacters = 0} = this.info;
    return characters.length < maxCharacters && fold('New character',
      form('Create', (createCharacter) => this.manage({createCharacter}), field('Name', 'name'),
        choiceField('Kind', 'kind', this.game.world.playableKinds ?? [])));
  }

  private password(): Child {
    const replacing = this.info.hasPassword;
    const save = ({password, setPassword}: Record<string, string>) =>
      this.manage({setPassword, ...this.proof(password)});
    return fold(replacing ? 'Change the password' : 'Set a password',
      form('Save the password',
        (values) => replacing ? this.close(() => save(values)) : save(values),
        element('p', {}, 'You sign in with it and the name of any of your characters.',
          this.session.guest && ' This browser will no longer let you in as a guest.'),
        this.proofField(), passwordField('New password', 'setPassword', true)));
  }

  private leaving(): Child {
    const {session} = this;
    return fold('Sign out', form('Sign out', ({everywhere}) => this.close(async () => {
      await session.client.signOut({token: session.token, everywhere: !!everywhere});
      session.restart({token: undefined, guest: false, character: undefined});
    }), field('On every device', 'everywhere', {type: 'checkbox', required: false})));
  }

  private data(): Child {
    const {session} = this;
    const save = async () => {
      const {json = ''} = await session.client.exportAccount({token: session.token});
      const href = URL.createObjectURL(new Blob([json], {type: 'application/json'}));
      element('a', {href, download: 'umwelt-account.json'}).click();
      URL.revokeObjectURL(href);
    };
    const erase = ({password}: Record<string, string>) => this.close(async () => {
      await session.client.eraseAccount({token: session.token, ...this.proof(password)});
      session.forgetGuest();
      session.restart({token: undefined, guest: false, character: undefined});
    });
    return element('div', {},
      fold('Export', form('Download my data', save,
        element('p', {}, 'All that this world keeps for you, as JSON.'))),
      fold('Delete the account', form('Delete the account for good', erase, this.proofField(),
        field('My characters and all that they own will be lost', 'sure', {type: 'checkbox'}))));
  }
}
