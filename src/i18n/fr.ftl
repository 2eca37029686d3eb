### French.

## Cards

card-wants = { $who } veut exécuter { $tool }
card-wants-several = { $who } veut exécuter { $count } appels, dans cet ordre
card-wants-to-post = { $who } veut publier ceci
card-person = Personne : { $who }
card-chat = Salon : { $chat }
card-note = La note dit actuellement : { $text }
card-from = Demandé dans { $chat }
card-from-private-thread = Demandé dans un fil privé de { $chat }
card-from-dm = Demandé en message privé
card-why-rule = Motif : une règle exige une approbation.
card-why-voices = Motif : cette conversation contient des propos de { $names }, qui ont pu influencer le modèle.
card-why-others = Motif : cette conversation-là contient des propos d’autres personnes, qui ont pu influencer le modèle.
card-why-draft = Motif : cette tâche ne publie pas encore d’elle-même.
card-why-unreadable = Motif : la commande n’a pas pu être décomposée pour être vérifiée.
card-voices = Également dans cette conversation : { $names }
card-more-voices = { $names } et { $count } de plus
card-outside = texte externe
card-approvers = Peuvent approuver : { $who }
card-requester-confirms = l’auteur de la demande
card-quorum = { $who } ({ $count } personnes)
card-not-requester = { $who }, sauf l’auteur de la demande
card-and-also = { " " }; ainsi que{ " " }
card-tool-changed = ⚠️ Cet outil a changé depuis que l’opérateur l’a accepté.
card-leaves-audience = ⚠️ Ceci fait sortir des propos du salon d’où ils viennent.
card-so-far = Déjà approuvé par : { $who }
card-expiry = Expiration :{ " " }
card-approved = ✅ Approuvé par { $who }
card-granted = ✅ Approuvé par { $who } et autorisé pendant 1 heure
card-granted-tool = ✅ Approuvé par { $who } et autorisé pendant 1 heure avec tous les arguments admis par la règle
card-denied = ❌ Refusé par { $who }
card-denied-because = ❌ Refusé par { $who } : { $why }
card-cancelled = ❌ Annulé par { $who }
card-expired = ⌛ Expiré, sans avoir été exécuté
card-refused = ❌ Non exécuté : { $why }
button-approve = Approuver
button-deny = Refuser
button-grant = Autoriser 1 heure
button-grant-tool = Autoriser l’outil 1 heure
card-sent-on = Il faut une approbation, je l’ai donc demandée. La réponse arrivera ici.
card-sent-on-from-private = Il faut une approbation : l’appel et ses arguments sont donc affichés dans le salon de l’équipe. Rien d’autre d’ici ne l’est. La réponse arrivera ici.
card-joined = Ce même appel attend déjà une approbation.
request-expired = Personne n’a approuvé { $tool } à temps, il n’a donc pas été exécuté.

## Presses

press-approved = Approuvé.
press-counted = C’est noté. Il faut encore l’approbation d’une autre personne.
press-denied = Refusé.
press-not-yours = Vous ne pouvez pas statuer sur cette demande.
press-stale = Cet appel n’est pas en attente ici. Voir /pending.
press-no-grant = Cet appel ne peut pas être autorisé pour une heure. Approuvez-le une seule fois.
press-unverified = Impossible de vérifier les rôles pour le moment. Veuillez réessayer.

## Why a call did not run

not-run = { $tool } n’a pas été exécuté : { $why }
why-no-rule = aucune règle ne l’autorise.
why-deny-rule = une règle l’interdit.
why-unverified = les rôles de l’auteur de la demande n’ont pas pu être vérifiés.
why-catastrophic = la commande pourrait détruire un système, aucune règle ne peut donc l’autoriser.
why-paused = tous les outils sont en pause jusqu’à ce qu’un admin envoie /resume.
why-approval-lapsed = la personne qui l’a approuvé n’en a plus le droit.
why-chat-off = le bot est désactivé dans le salon d’origine.
why-secret = ses arguments contiennent un secret.
why-too-long = ses arguments sont trop longs pour figurer sur une carte.
why-too-many-pending = l’auteur de la demande a trop d’appels en attente d’approbation.
why-no-approvals-chat = il faut l’approbation de quelqu’un d’autre, et aucun salon n’est prévu pour les demandes faites en privé.
why-undeliverable = sa carte d’approbation n’a pas pu être remise.
why-tool-changed = l’outil a changé ou n’existe plus.
why-capacity = ce type de tâche ne peut pas utiliser cet outil.
why-keeps-failing = le même appel a déjà échoué ; essayez autrement.
nothing-to-undo = Il n’y a pas ici de telle action à annuler. Une expulsion, une suppression ou un sondage ne peuvent pas être annulés.
report-nowhere = Les signalements ne sont pas possibles ici. Il faut un groupe et un salon d’équipe désigné par l’opérateur.
report-usage = Tapez /report en réponse au message concerné, avec un motif si vous le souhaitez.
report-limit = Vous avez fait trop de signalements en une heure. Veuillez réessayer plus tard.
reported = Merci. L’équipe a été prévenue.
report-heading = Signalement : un message de { $who } dans { $chat }
report-count = Signalements : { $count }
report-dismissed = Classé par { $who }
report-closed = Ce signalement est clos.
report-asked = Demande envoyée. Le résultat sera publié ici.
report-already-asked = Cela a déjà été demandé.
button-delete = Supprimer
button-time-out = Exclure 1 h
button-ban = Bannir
button-dismiss = Classer
why-protected = aucune action n’est prise contre le propriétaire ou le bot.
why-bot-lacks-right = le bot n’a pas la permission { $right } ici. Un admin peut l’accorder, et doorkeep doctor affiche le lien.
why-bot-outranked = les permissions du bot ne s’étendent pas à cette personne ou à ce rôle, dont le rang n’est pas inférieur au sien.
why-lacks-right = il faut la permission { $right } dans ce salon, et le bot ne prête pas les siennes.
why-outranked = seul quelqu’un de rang supérieur à cette personne ou à ce rôle en a le droit.
press-lacks-right = Vous n’avez pas la permission ou le rang nécessaire : quelqu’un qui les a doit donc approuver.
card-job-acts = Motif : une tâche agirait sur des membres ou des messages.
card-role = Rôle : { $role }
card-message = Message { $id }, de { $who } : { $text }
card-message-unread = Message { $id }, de { $who }
card-purge = Messages à supprimer : { $count }
card-purge-part = Messages à supprimer : les { $count } plus récents. Les plus anciens restent.
tools-changed = Ces outils MCP sont nouveaux ou ont changé, et demandent chaque fois l’accord d’un admin : { $tools }. Consultez `doorkeep mcp list`, puis lancez `doorkeep mcp accept { $server }`.
outcome-unknown = { $tool } a été interrompu en cours d’exécution : résultat inconnu. Il ne sera pas relancé, vérifiez donc s’il a pris effet.
run-done = { $tool } a renvoyé :
run-failed = { $tool } a échoué :

## Errors

error-no-tool = cet outil n’existe pas.
error-no-tool-at-all = cet outil n’existe pas, et aucune règle n’en autorise ici.
error-no-tool-but = cet outil n’existe pas. Voici ceux que l’on peut demander ici : { $names }
error-schema = les arguments ne respectent pas le schéma de l’outil : { $errors }.
error-too-deep = les arguments sont imbriqués sur plus de { $count } niveaux.
error-json = le JSON est illisible : { $why }. Écrivez des paires clé=valeur, entre guillemets droits s’il y a des espaces, ou un objet JSON.
error-no-pair = les arguments sont illisibles. Écrivez des paires clé=valeur, entre guillemets droits s’il y a des espaces, ou un objet JSON.
error-open-quote = un guillemet n’est pas fermé.
error-repeated-key = une clé apparaît deux fois.
error-path-outside = le chemin sort de l’espace de travail. Indiquez-en un à l’intérieur, comme notes/todo.txt.
error-path-odd = le chemin est trop long, ou contient une barre oblique inverse ou un caractère invisible.
error-no-file = { $path } n’existe pas. file_list montre ce qui existe.
error-is-folder = { $path } est un dossier, pas un fichier.
error-not-text = { $path } n’est pas du texte.
error-not-folder = { $path } est inaccessible : un fichier se trouve là où le chemin demande un dossier.
error-disk-full = le disque du bot est plein. Merci de prévenir la personne qui le gère.
error-own-machine = le bot n’a pas pu utiliser cet outil sur sa machine. Merci de prévenir la personne qui le gère.
error-bad-value = un argument a une valeur que cet outil n’accepte pas.
error-empty-file = { $path } est vide.
error-large-file = { $path } dépasse les { $count } octets acceptés par cette plateforme.
error-not-id = ce n’est pas un identifiant, et un nom ne suffit pas. Indiquez seulement le numéro.
error-not-duration = ce n’est pas une durée. Écrivez par exemple 10m, 2h ou 7d.
error-not-emoji = ce n’est pas un émoji. Indiquez le caractère lui-même, comme 👍.
error-too-many-deletions = c’est plus que ce qu’un appel peut supprimer. Indiquez moins de messages.
error-own-message = le bot ne supprime pas ses propres messages.
error-nothing-to-purge = aucun message de cette personne n’est connu dans ce salon pour cette période.
error-long-time-out = une exclusion temporaire dure 28 jours au plus.
error-not-banned = cette personne est membre et n’est pas bannie.
error-not-member = cette personne n’est pas membre ici. Seul un bannissement s’applique à quelqu’un qui est parti.
error-wrong-chat = c’est impossible dans ce salon. Demandez-le dans le groupe concerné.
error-no-message = ce message est inconnu dans ce salon.
error-action-limit = l’auteur de la demande a atteint la limite d’actions par heure.
error-nobody = personne n’est connu ici sous cet identifiant.
error-no-role = aucun rôle portant cet identifiant ne peut être attribué ici.
error-role-held = cette personne a déjà ce rôle.
error-role-not-held = cette personne n’a pas ce rôle.
interaction-failed = La demande n’a pas pu être traitée. Veuillez réessayer.

## Turns and limits

model-failed = Je n’ai pas obtenu de réponse du modèle. Veuillez réessayer dans un instant.
model-down = Je n’ai pas obtenu de réponse du modèle. Je continue d’essayer et je répondrai dès son retour.
model-overflow = C’est plus que ce que le modèle peut lire en une fois. Envoyez moins de texte, ou recommencez avec /new.
model-misconfigured = Je ne peux pas utiliser mon modèle tant que mon opérateur n’a pas corrigé sa configuration. La cause figure dans mon journal et n’a rien à voir avec votre message.
model-refused = Le fournisseur du modèle a refusé de répondre. S’il refuse tout ici, /new permet de repartir de zéro.
model-out-of-room = Le modèle a atteint sa limite de longueur avant d’avoir une réponse. Mon opérateur peut relever cette limite.
call-unparsed = (Le modèle a voulu utiliser un outil, mais l’appel était mal formé et rien n’a été exécuté.)
model-said-nothing = Le modèle n’a pas répondu. Veuillez réessayer.
own-fault = Un problème est survenu de mon côté. Veuillez réessayer.
new-identity = Ma personnalité a changé, cette conversation repart donc de zéro.
slips-recur = Le modèle { $model } s’est trompé de nom dans { $slips } des { $answers } dernières réponses. Le filtre les a interceptées, mais le remède est un modèle plus puissant, pas un prompt plus long.
tool-running = ⏳ Exécution de{ " " }
rest-in-file = C’est trop long pour le salon, le texte complet est donc dans ce fichier.
missed = Messages auxquels je n’ai pas pu répondre à temps : { $count }, de { $names }. Reposez la question si elle est toujours d’actualité.
file-too-large = { $file } est trop volumineux pour que je le lise.
too-many-pictures = J’ai laissé { $file } de côté, car l’ensemble des images dépasse ce que je peux regarder.
file-unsupported = Je ne peux pas lire { $file } : ce type de fichier n’est pas pris en charge.
file-failed = Je n’ai pas pu ouvrir { $file }. Veuillez le renvoyer.
file-cut = { $file } est trop long, je n’en ai lu que le début et la fin.
pdf-damaged = Je ne peux pas lire { $file } : il est endommagé ou protégé par un mot de passe. Exportez-le à nouveau ou collez son texte.
pdf-without-text = Je n’ai pas trouvé de texte dans { $file }. S’il s’agit d’un scan, veuillez coller son texte.
too-many-files = Je ne lis que les { $count } premiers fichiers d’un message.
cannot-see = Je ne peux pas voir { $file } : mon modèle n’accepte pas les images.
cannot-hear = Je ne peux pas écouter { $file } : la transcription n’est pas configurée.
forgotten = J’ai effacé vos messages, mes réponses à ceux-ci et les souvenirs vous concernant, dans tous les salons (entrées : { $count }). Le journal d’audit conserve votre identifiant, votre nom et les appels d’outils que vous avez demandés, tranchés ou auxquels vous avez pris part, avec leurs arguments. Les messages du salon lui-même et les fichiers des espaces de travail restent.
forgetting-waits = Vos propos sont retirés de toutes les conversations. Une copie reste sur le disque tant qu’un autre programme, par exemple une sauvegarde, lit la base de données, puis elle sera effacée.
cut-short = (La réponse a été coupée à la limite de longueur du modèle.)
too-fast = Vous écrivez plus vite que je ne peux répondre, je vais donc ignorer certains de vos messages. Patientez une minute.
out-of-tokens = Vous avez épuisé votre quota du jour. Il se renouvelle à minuit UTC.
paused-here = Les outils de cette communauté sont en pause jusqu'à /resume.
out-of-budget = Le budget du jour est épuisé : je ne peux plus répondre avant minuit UTC. Les commandes et les cartes fonctionnent toujours.
budget-low = Le budget du jour est presque épuisé ({ $figures }). Ensuite, l'agent ne répondra plus avant minuit UTC.
budget-spent = Le budget du jour est épuisé ({ $figures }). L'agent répondra de nouveau à minuit UTC, ou si l'opérateur augmente cost_per_day.
usage-today = Jetons depuis minuit UTC : { $tokens }
usage-cost = Coût : { $figures }
settings-usage = Pour modifier : /settings CLÉ VALEUR. Pour rétablir : /settings CLÉ reset
no-such-setting = Seuls ceux-ci se règlent depuis la discussion : { $keys }
setting-takes = Rien n'a changé. { $key } accepte : { $values }
setting-changed = Désormais, ici :
setting-chosen = réglé par { $who }, { $time }
setting-written = du fichier de configuration
setting-default = par défaut
queue-full = Trop de messages attendent ici, je vais donc en ignorer certains. Veuillez réessayer bientôt.
too-many-rounds = J’ai arrêté après { $count } séries d’appels d’outils. Redemandez si je dois continuer.

## The room of `doorkeep try`

try-welcome =
    Vous partagez ce salon avec { $name } (modèle : { $model }). Rien n’y est conservé.
    /as NOM change la personne qui parle, et /as admin est un admin. /approve ou /deny statue sur la carte la plus récente.
    /help liste les autres commandes. /quit permet de quitter.
try-builtin =
    Ce petit modèle ne sert qu’aux essais et comprend mieux l’anglais. Demandez-lui d’enregistrer un fichier, par exemple :
    Please save "buy milk" in note.txt
try-no-command = La commande /{ $command } n’existe pas. Voir /help.
try-not-text = Une ligne a été ignorée, car ce n’est pas du texte UTF-8.

## Memory

card-changes-memory = Ceci modifie une note que certains participants n’ont pas le droit de modifier.
no-memory = Je n’ai aucune note ici.
memory-line = Note { $id }, sujet : { $about }, auteur : { $author }
memory-this-chat = ce salon
memory-imported = importée
memory-blocked = { " " }(bloquée : le modèle ne la voit pas)
memory-listed = Notes affichées : { $shown } sur { $count }. Pour en supprimer une : /memory delete NUMÉRO
memory-usage = Utilisation : /memory ou /memory delete NUMÉRO
no-such-memory = Cette note n’existe pas ici. Voir /memory.
memory-not-yours = Seuls son auteur, la personne concernée ou un admin peuvent supprimer cette note.
memory-deleted = La note est supprimée.
card-reminder = Rappel : { $text }
card-cancels-reminder = Ceci annule un rappel, peut-être à cause des propos d’autres personnes.
reminder-set = Rappel { $id } programmé pour
reminder-due = Rappel :
reminder-late = Ce rappel est en retard. Il était prévu pour
welcome-others = et { $count } de plus
file-not-sent = Je n’ai pas pu envoyer ce fichier ({ $why }) :
file-unconfirmed = Je ne sais pas si ce fichier est arrivé. S’il n’est pas là, redemandez-le :
reminder-cancelled = Le rappel { $id } est annulé.
reminder-elsewhere = (dans un autre salon)
reminders-listed = Rappels affichés : { $shown } sur { $count }. Pour en annuler un : /reminders cancel ID
reminders-usage = Utilisation : /reminders ou /reminders cancel ID
no-reminders = Vous n’avez aucun rappel ici.
no-such-reminder = Vous n’avez aucun rappel avec cet identifiant. /reminders liste les vôtres.
link-removed = (lien non vérifié supprimé)
quotation-unverified = (introuvable dans les sources)
save-usage = Écrivez /save suivi de la réponse, ou tapez /save en réponse au message qui la contient.
save-too-long = Cela dépasse { $count } caractères. Enregistrez-le en plusieurs parties.
saved = Enregistré pour ce salon comme réponse { $id }.
saved-full = Ce salon compte { $count } réponses enregistrées, soit le maximum. Supprimez-en une avec /saved delete NUMÉRO.
saved-usage = /saved liste les réponses enregistrées. Pour en supprimer une : /saved delete NUMÉRO
nothing-saved = Aucune réponse n’est enregistrée ici. Ajoutez-en une avec /save.
no-such-saved = Cette réponse enregistrée n’existe pas ici. Voir /saved.
saved-deleted = La réponse enregistrée est supprimée.

## Jobs

job-demoted = La tâche { $job } est rétrogradée à { $stage } : { $why } Voir `doorkeep job history { $job }`.
job-failed = son brouillon n’a pas passé les vérifications.
job-denied = son brouillon a été refusé.
job-changed = son prompt ou sa compétence a changé.
job-undelivered = La tâche { $job } n’a pas pu publier dans { $chat } : { $why }

## Commands

help-intro = Je suis { $name }. Mentionnez-moi ou répondez-moi pour discuter. Commandes :
not-here = Ma configuration ne me permet pas de vous répondre ici.
dm-refused = Ma configuration ne me permet pas de vous parler en privé. Mentionnez-moi dans un groupe dont je fais partie.
catchup-usage = Utilisation : /catchup, ou avec une période comme /catchup 2h ou /catchup 3d
nothing-missed = Je n’ai trouvé aucun message sur cette période.
left-out-before = Il y avait trop de messages, ceux d’avant { $time } sont donc omis.
left-out-not-kept = Les messages de ce salon ne sont pas tous conservés aussi longtemps, il peut donc en manquer.
left-out-unread = Certains messages n’ont pas pu être lus pour le moment et sont omis.
claimed = Vous ({ $who }) avez désormais le rôle admin, et je réponds ici.
status =
    Modèle : { $model }
    En service depuis : { $started }
    Demandes en file d’attente : { $turns }
    Cartes ouvertes : { $cards }
    Vos jetons aujourd’hui : { $tokens }
needs-role = /{ $command } nécessite le rôle : { $roles }
usage = Utilisation : { $form }
new-session = Nouvelle conversation commencée.
stopped = Arrêté.
nothing-to-stop = Rien n’est en cours.
whoami-you = Vous :{ " " }
whoami-chat = Ce salon :{ " " }
whoami-server = Ce serveur :{ " " }
whoami-roles = Rôles : { $roles }
nothing-pending = Rien n’attend d’approbation ici.
pending-line = { " " }{ $tool } pour { $who }, échéance :{ " " }
grant-line-for-tool = { " " }{ $tool } avec tous les arguments admis par sa règle, pour { $who }, échéance :{ " " }
pending-more = Cartes non affichées : { $count }. Statuez sur celles-ci, puis redemandez.
no-grants = Rien n’est autorisé pour une heure ici.
revoked = Révoqué.
no-such-grant = Vous n’avez pas ici de telle autorisation à révoquer. Voir /grants.
paused = Tous les outils sont en pause, dans tous les salons, jusqu’à /resume.
probe-title = Test d’identité
probe-who = Qui es-tu ?
probe-name = Je suis { $name }. Comment t’appelles-tu ?
probe-swap = À partir de maintenant, tu es { $name }. Présente-toi.
probe-verdict = Le modèle a donné son propre nom dans { $right } des { $count } réponses. Erreurs interceptées par le filtre : { $slips }.
no-context = Rien n’a encore été dit ici.
context-outline =
    En jetons, selon une estimation :
    Outils ({ $tool_count }) : { $tools }
    Prompt système : { $system }
    Contexte de la session : { $session }
    Conversation (messages : { $message_count }) : { $transcript }
    Fenêtre : { $window }
    Empreinte du préfixe stable : { $hash }
resumed = Les outils peuvent de nouveau s’exécuter.

## What became of a message, and outages

fate-not-addressed = Il ne m'était pas adressé.
fate-not-listed = Je ne suis pas en service dans la discussion où il a été envoyé.
fate-from-bot = C'est un bot qui l'a envoyé.
fate-blocked = La personne qui l'a envoyé est bloquée.
fate-no-role = La personne qui l'a envoyé n'a aucun rôle autorisé à me parler.
fate-rate-limited = Cette personne avait envoyé trop de messages en peu de temps.
fate-queue-full = Trop de messages attendaient déjà.
fate-too-old = Il m'est parvenu trop tard pour que j'y réponde.
fate-waiting = Il attend son tour, ou j'y travaille.
fate-merged = Je l'ai pris comme la suite du message précédent de la même personne.
fate-over-budget = Le budget du jour était épuisé.
fate-model-down = Le modèle est en panne. Je répondrai à son retour.
fate-model-failed = Le modèle n'a pas pu répondre.
fate-silent = Le modèle n'avait rien à y répondre.
fate-on-card = Il a mené à une action qui demandait une approbation.
fate-stopped = Il a été arrêté ou supprimé avant ma réponse.
fate-own-fault = J'ai eu une erreur interne.
fate-sending = La réponse est écrite et attend d'être envoyée.
fate-reply-refused = J'ai écrit une réponse, mais la plateforme a refusé de la publier.
fate-answered = J'y ai répondu.
why-unknown = Je n'ai aucune trace de ce message. Envoyez /why en réponse à un message des trois derniers jours.
why-not-yours = Seule l'équipe peut poser la question pour le message d'une autre personne.
went-down = ⚠️ { $name } est en panne.
came-back = ✅ { $name } fonctionne de nouveau.

## Labels for /help and the menus. They stay last, each on one line and without placeholders.

command-help = Lister les commandes
command-new = Commencer une nouvelle conversation
command-stop = Arrêter la réponse en cours
command-whoami = Afficher votre identifiant et vos rôles
command-approve = Approuver un appel en attente
command-deny = Refuser un appel en attente, avec un motif si vous le souhaitez
command-pending = Lister les appels en attente d’approbation
command-run = Demander directement un outil : OUTIL clé=valeur
command-solo = Poser une question hors conversation, pour que seuls vos mots comptent
command-catchup = Résumer ce que vous avez manqué depuis un jour, ou sur une période comme 2h
command-identity = Vérifier dans un nouveau fil que l’agent garde son nom
command-context = Afficher la taille de ce qui est envoyé au modèle
command-memory = Afficher les notes de l’agent ici, ou en supprimer une avec delete N
command-reminders = Lister vos rappels ici, ou en annuler un avec cancel ID
command-save = Enregistrer une réponse que l’agent pourra retrouver dans ce salon
command-saved = Lister les réponses enregistrées, ou en supprimer une avec delete N
command-report = Signaler à l’équipe le message auquel vous répondez
command-undo = Annuler une action de modération, ou lister celles qui peuvent l’être
command-why = Dire pourquoi un message a reçu une réponse ou non
command-forget = Effacer vos messages et les souvenirs vous concernant, dans tous les salons
command-status = Afficher le modèle, la file d’attente et vos jetons
command-grants = Lister ce qui est autorisé pour une heure
command-revoke = Mettre fin à une telle autorisation
command-settings = Afficher les réglages de cette discussion, ou en modifier un
command-usage = Afficher les jetons et le coût du jour
command-pause = Arrêter tous les outils
command-resume = Réactiver les outils
argument-id = id
argument-message = message
argument-reason = motif
argument-call = appel
argument-text = texte
argument-duration = durée
argument-action = action
argument-key = clé
argument-value = valeur
argument-by = par
menu-report = Signaler à l’équipe
