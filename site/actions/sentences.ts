import { describeNotice, type Notice } from 'marrow-rig';
import type { Messages } from '../shell/messages.ts';

/** The sentences of notices, which name the page's own controls. */
export const sentencesOf = (notices: Notice[], { naming }: Messages) =>
  notices.map((notice) => describeNotice(notice, naming));
