### Portuguese, as in Brazil.

## Cards

card-wants = { $who } quer executar { $tool }
card-wants-several = { $who } quer executar { $count } chamadas, nesta ordem
card-wants-to-post = { $who } quer publicar isto
card-person = Pessoa: { $who }
card-chat = Chat: { $chat }
card-note = A nota agora diz: { $text }
card-from = Pedido em { $chat }
card-from-private-thread = Pedido em um tópico privado de { $chat }
card-from-dm = Pedido em uma conversa privada
card-why-rule = Motivo: uma regra exige aprovação para isto.
card-why-voices = Motivo: há palavras de { $names } nesta conversa, e elas podem ter influenciado o modelo.
card-why-others = Motivo: há palavras de outras pessoas naquela conversa, e elas podem ter influenciado o modelo.
card-why-draft = Motivo: esta tarefa ainda não publica sozinha.
card-why-unreadable = Motivo: não foi possível decompor o comando para verificá-lo.
card-voices = Também nesta conversa: { $names }
card-more-voices = { $names } e mais { $count }
card-outside = texto externo
card-approvers = Podem aprovar: { $who }
card-requester-confirms = quem pediu
card-quorum = { $who } ({ $count } pessoas)
card-not-requester = { $who }, exceto quem pediu
card-and-also = ; e também{ " " }
card-tool-changed = ⚠️ Esta ferramenta mudou desde que o operador a aceitou.
card-leaves-audience = ⚠️ Isto leva palavras para fora do chat de onde vieram.
card-so-far = Aprovado até agora por: { $who }
card-expiry = Expira:{ " " }
card-approved = ✅ Aprovado por { $who }
card-granted = ✅ Aprovado por { $who } e permitido por 1 hora
card-granted-tool = ✅ Aprovado por { $who } e permitido por 1 hora com quaisquer argumentos que a regra aceite
card-denied = ❌ Negado por { $who }
card-denied-because = ❌ Negado por { $who }: { $why }
card-cancelled = ❌ Cancelado por { $who }
card-expired = ⌛ Expirou e não foi executado
card-refused = ❌ Não executado: { $why }
button-approve = Aprovar
button-deny = Negar
button-grant = Permitir por 1 hora
button-grant-tool = Permitir ferramenta por 1 hora
card-sent-on = Isso precisa de aprovação, então já a pedi. A resposta virá aqui.
card-sent-on-from-private = Isso precisa de aprovação, então a chamada e seus argumentos aparecem no chat da equipe. Nada mais daqui é mostrado. A resposta virá aqui.
card-joined = Essa mesma chamada já está aguardando aprovação.
request-expired = Ninguém aprovou { $tool } a tempo, então não houve execução.

## Presses

press-approved = Aprovado.
press-counted = Registrado. Falta a aprovação de mais alguém.
press-denied = Negado.
press-not-yours = Você não pode decidir este pedido.
press-stale = Essa chamada não está pendente aqui. Veja /pending.
press-no-grant = Esta chamada não pode ser permitida por uma hora. Aprove-a uma única vez.
press-unverified = Não foi possível verificar os cargos agora. Tente de novo.

## Why a call did not run

not-run = { $tool } não foi executado: { $why }
why-no-rule = nenhuma regra permite isso.
why-deny-rule = uma regra proíbe isso.
why-unverified = não foi possível verificar os cargos de quem pediu.
why-catastrophic = o comando poderia destruir um sistema, então nenhuma regra pode permiti-lo.
why-paused = todas as ferramentas estão pausadas até um administrador enviar /resume.
why-approval-lapsed = quem aprovou já não pode mais aprovar.
why-chat-off = o bot está desativado no chat de origem.
why-secret = os argumentos contêm um segredo.
why-too-long = os argumentos são longos demais para caber em um cartão.
why-too-many-pending = quem pediu tem chamadas demais aguardando aprovação.
why-no-approvals-chat = é preciso a aprovação de outra pessoa, e não há chat configurado para pedidos feitos no privado.
why-undeliverable = não foi possível entregar o cartão de aprovação.
why-tool-changed = a ferramenta mudou ou não existe mais.
why-capacity = este tipo de tarefa não pode usar essa ferramenta.
why-keeps-failing = a mesma chamada já falhou; tente de outro jeito.
nothing-to-undo = Não há essa ação para desfazer aqui. Expulsões, exclusões e enquetes não podem ser desfeitas.
report-nowhere = Não é possível denunciar aqui. É preciso um grupo e um chat da equipe definido pelo operador.
report-usage = Digite /report em resposta à mensagem em questão, com um motivo se quiser.
report-limit = Você fez denúncias demais nesta hora. Tente mais tarde.
reported = Agradecemos. A equipe foi avisada.
report-heading = Denúncia: uma mensagem de { $who } em { $chat }
report-count = Denúncias: { $count }
report-dismissed = Descartada por { $who }
report-closed = Esta denúncia está encerrada.
report-asked = Pedido feito. O resultado será publicado aqui.
report-already-asked = Isso já foi pedido.
button-delete = Excluir
button-time-out = Silenciar por 1 h
button-ban = Banir
button-dismiss = Descartar
why-protected = nada é feito contra o dono nem contra o bot.
why-bot-lacks-right = o bot não tem a permissão { $right } aqui. Um administrador pode concedê-la, e doorkeep doctor mostra o link.
why-bot-outranked = as permissões do bot não alcançam essa pessoa ou cargo, que não está abaixo do bot na hierarquia.
why-lacks-right = é preciso ter a permissão { $right } neste chat, e o bot não empresta as dele.
why-outranked = só pode fazer isso quem está acima dessa pessoa ou cargo na hierarquia.
press-lacks-right = Você não tem a permissão ou a posição para fazer isso, então alguém que as tenha precisa aprovar.
card-job-acts = Motivo: uma tarefa agiria sobre membros ou mensagens.
card-role = Cargo: { $role }
card-message = Mensagem { $id }, de { $who }: { $text }
card-message-unread = Mensagem { $id }, de { $who }
card-purge = Mensagens a excluir: { $count }
card-purge-part = Mensagens a excluir: as { $count } mais recentes. As anteriores ficam.
tools-changed = Estas ferramentas MCP são novas ou mudaram, e pedem aprovação de um administrador a cada uso: { $tools }. Veja `doorkeep mcp list` e depois execute `doorkeep mcp accept { $server }`.
outcome-unknown = A execução de { $tool } foi interrompida: resultado desconhecido. Ela não será repetida, então confira se teve efeito.
run-done = { $tool } retornou:
run-failed = { $tool } falhou:

## Errors

error-no-tool = essa ferramenta não existe.
error-no-tool-at-all = essa ferramenta não existe, e nenhuma regra permite ferramentas aqui.
error-no-tool-but = essa ferramenta não existe. Estas podem ser pedidas aqui: { $names }
error-schema = os argumentos não correspondem ao esquema da ferramenta: { $errors }.
error-too-deep = os argumentos têm mais de { $count } níveis de aninhamento.
error-json = não foi possível ler o JSON: { $why }. Escreva pares chave=valor, com aspas se houver espaços, ou um objeto JSON.
error-no-pair = não foi possível ler os argumentos. Escreva pares chave=valor, com aspas se houver espaços, ou um objeto JSON.
error-open-quote = há aspas sem fechar.
error-repeated-key = há uma chave repetida.
error-path-outside = o caminho sai do espaço de trabalho. Informe um dentro dele, como notes/todo.txt.
error-path-odd = o caminho é longo demais ou contém uma barra invertida ou um caractere invisível.
error-no-file = { $path } não existe. file_list mostra o que há.
error-is-folder = { $path } é uma pasta, não um arquivo.
error-not-text = { $path } não é texto.
error-not-folder = não é possível chegar a { $path }: há um arquivo onde o caminho precisa de uma pasta.
error-disk-full = o disco do bot está cheio. Avise quem o administra.
error-own-machine = o bot não conseguiu usar esta ferramenta na própria máquina. Avise quem o administra.
error-bad-value = um argumento tem um valor que esta ferramenta não aceita.
error-empty-file = { $path } está vazio.
error-large-file = { $path } passa dos { $count } bytes que esta plataforma aceita.
error-not-id = isso não é um id, e um nome não basta. Informe só o número.
error-not-duration = isso não é uma duração. Escreva algo como 10m, 2h ou 7d.
error-not-emoji = isso não é um emoji. Informe o próprio caractere, como 👍.
error-too-many-deletions = isso é mais do que uma chamada pode excluir. Indique menos mensagens.
error-own-message = o bot não exclui as próprias mensagens.
error-nothing-to-purge = não consta neste chat nenhuma mensagem dessa pessoa nesse período.
error-long-time-out = só é possível silenciar alguém por até 28 dias.
error-not-banned = essa pessoa é membro e não está banida.
error-not-member = essa pessoa não é membro aqui. Quem já saiu só pode ser banido.
error-wrong-chat = isso não pode ser feito neste chat. Peça no grupo em questão.
error-no-message = essa mensagem não consta neste chat.
error-action-limit = quem pediu atingiu o limite de ações por hora.
error-nobody = não consta aqui ninguém com esse id.
error-no-role = nenhum cargo com esse id pode ser atribuído aqui.
error-role-held = essa pessoa já tem esse cargo.
error-role-not-held = essa pessoa não tem esse cargo.
interaction-failed = Não foi possível processar isso. Tente de novo.

## Turns and limits

model-failed = Não consegui uma resposta do modelo. Tente de novo daqui a pouco.
model-down = Não consegui uma resposta do modelo. Vou continuar tentando e respondo quando ele voltar.
model-overflow = Isso é mais do que o modelo consegue ler de uma vez. Envie menos ou recomece com /new.
model-misconfigured = Não posso usar meu modelo até que quem me administra corrija a configuração. A causa está no meu log e não tem a ver com o que você disse.
model-refused = O provedor do modelo se recusou a responder a isso. Se ele recusar tudo aqui, /new recomeça do zero.
model-out-of-room = O modelo esgotou o limite de tamanho antes de ter uma resposta. Quem me administra pode aumentar esse limite.
call-unparsed = (O modelo tentou usar uma ferramenta, mas a chamada veio malformada e nada foi executado.)
model-said-nothing = O modelo não respondeu. Tente de novo.
own-fault = Algo deu errado do meu lado. Tente de novo.
new-identity = Minha persona mudou, então esta conversa começa do zero.
slips-recur = O modelo { $model } errou o próprio nome em { $slips } de { $answers } respostas recentes. O filtro as barrou, mas a solução é um modelo mais forte, não mais instruções.
tool-running = ⏳ Executando{ " " }
rest-in-file = Isso é longo demais para o chat, então o texto completo está neste arquivo.
missed = Mensagens que não consegui responder a tempo: { $count }, de { $names }. Pergunte de novo se ainda precisar.
file-too-large = { $file } é grande demais para eu ler.
too-many-pictures = Deixei { $file } de fora, pois as imagens juntas passam do que consigo ver.
file-unsupported = Não consigo ler { $file }: esse tipo de arquivo não é compatível.
file-failed = Não consegui abrir { $file }. Envie de novo.
file-cut = { $file } é longo demais, então li só o começo e o fim.
pdf-damaged = Não consigo ler { $file }: está danificado ou exige senha. Exporte de novo ou cole o texto.
pdf-without-text = Não encontrei texto em { $file }. Se for uma digitalização, cole o texto.
too-many-files = Leio só os primeiros { $count } arquivos de uma mensagem.
cannot-see = Não consigo ver { $file }: meu modelo não aceita imagens.
cannot-hear = Não consigo ouvir { $file }: a transcrição não está configurada.
forgotten = Apaguei suas mensagens, minhas respostas a elas e as memórias sobre você em todos os chats (registros: { $count }). O log de auditoria mantém seu id, seu nome e as chamadas de ferramentas que você pediu, decidiu ou das quais participou, com os argumentos. As mensagens no próprio chat e os arquivos dos espaços de trabalho permanecem.
forgetting-waits = Suas palavras saíram de todas as conversas. Uma cópia fica no disco enquanto outro programa, como um backup, lê o banco de dados, e será apagada quando ele terminar.
cut-short = (A resposta foi cortada no limite de tamanho do modelo.)
too-fast = Você está enviando mais rápido do que posso responder, então vou pular algumas mensagens. Espere um minuto.
out-of-tokens = Você esgotou sua cota de hoje. Ela é renovada à meia-noite UTC.
paused-here = As ferramentas desta comunidade estão pausadas até /resume.
out-of-budget = O orçamento de hoje acabou, e não posso responder até a meia-noite UTC. Comandos e cartões continuam funcionando.
budget-low = Resta pouco do orçamento de hoje ({ $figures }). Quando acabar, o agente para de responder até a meia-noite UTC.
budget-spent = O orçamento de hoje acabou ({ $figures }). O agente volta a responder à meia-noite UTC, ou quando o operador aumentar cost_per_day.
usage-today = Tokens desde a meia-noite UTC: { $tokens }
usage-cost = Custo: { $figures }
settings-usage = Para mudar: /settings CHAVE VALOR. Para desfazer: /settings CHAVE reset
no-such-setting = Pelo chat só é possível mudar estes: { $keys }
setting-takes = Nada mudou. { $key } aceita: { $values }
setting-changed = Agora vale aqui:
setting-chosen = definido por { $who }, { $time }
setting-written = do arquivo de configuração
setting-default = padrão
queue-full = Há mensagens demais esperando aqui, então vou pular algumas. Tente de novo em breve.
too-many-rounds = Parei depois de { $count } rodadas de chamadas de ferramentas. Peça de novo se quiser que eu continue.

## The room of `doorkeep try`

try-welcome =
    Você divide esta sala com { $name } (modelo: { $model }). Nada aqui é guardado.
    /as NOME muda quem fala, e /as admin é um administrador. /approve ou /deny decide o cartão mais recente.
    /help lista os outros comandos. /quit sai.
try-builtin =
    Este modelo pequeno serve só para testes e funciona melhor em inglês. Peça que ele salve um arquivo, por exemplo:
    Please save "buy milk" in note.txt
try-no-command = O comando /{ $command } não existe. Veja /help.
try-not-text = Uma linha foi ignorada por não ser texto UTF-8.

## Memory

card-changes-memory = Isto altera uma nota que nem todos os que falaram aqui podem alterar.
no-memory = Não tenho notas aqui.
memory-line = Nota { $id }, sobre { $about }, autoria: { $author }
memory-this-chat = este chat
memory-imported = importada
memory-blocked = { " " }(bloqueada: não é mostrada ao modelo)
memory-listed = Notas exibidas: { $shown } de { $count }. Para excluir uma: /memory delete NÚMERO
memory-usage = Uso: /memory ou /memory delete NÚMERO
no-such-memory = Essa nota não existe aqui. Veja /memory.
memory-not-yours = Só quem a escreveu, a pessoa de quem ela trata ou um administrador pode excluir essa nota.
memory-deleted = Nota excluída.
card-reminder = Lembrete: { $text }
card-cancels-reminder = Isto cancela um lembrete, e o pedido pode ter vindo das palavras de outras pessoas.
reminder-set = Lembrete { $id } marcado para
reminder-due = Lembrete:
reminder-late = Este lembrete está atrasado. Estava marcado para
welcome-others = e mais { $count }
file-not-sent = Não consegui enviar este arquivo ({ $why }):
file-unconfirmed = Não sei se este arquivo chegou. Se não estiver aqui, peça de novo:
reminder-cancelled = Lembrete { $id } cancelado.
reminder-elsewhere = (em outro chat)
reminders-listed = Lembretes exibidos: { $shown } de { $count }. Para cancelar um: /reminders cancel ID
reminders-usage = Uso: /reminders ou /reminders cancel ID
no-reminders = Você não tem lembretes aqui.
no-such-reminder = Você não tem lembrete com esse id. /reminders lista os seus.
link-removed = (link não verificado removido)
quotation-unverified = (não encontrado nas fontes)
save-usage = Escreva /save e a resposta, ou digite /save respondendo à mensagem que a contém.
save-too-long = Isso passa de { $count } caracteres. Salve em partes.
saved = Salvo para este chat como resposta { $id }.
saved-full = Este chat tem { $count } respostas salvas, que é o máximo. Exclua uma com /saved delete NÚMERO.
saved-usage = /saved lista as respostas salvas. Para excluir uma: /saved delete NÚMERO
nothing-saved = Não há respostas salvas aqui. Adicione uma com /save.
no-such-saved = Essa resposta salva não existe aqui. Veja /saved.
saved-deleted = Resposta salva excluída.

## Jobs

job-demoted = A tarefa { $job } foi rebaixada para { $stage }: { $why } Veja `doorkeep job history { $job }`.
job-failed = o rascunho não passou nas verificações.
job-denied = o rascunho foi negado.
job-changed = as instruções ou a habilidade dela mudaram.
job-undelivered = A tarefa { $job } não conseguiu publicar em { $chat }: { $why }

## Commands

help-intro = Sou { $name }. Para conversar, me mencione ou responda a mim. Comandos:
not-here = Minha configuração não permite responder a você aqui.
dm-refused = Minha configuração não permite conversar com você no privado. Me mencione em um grupo em que eu esteja.
catchup-usage = Uso: /catchup, ou com um período, como /catchup 2h ou /catchup 3d
nothing-missed = Não encontrei mensagens nesse período.
left-out-before = Havia mensagens demais, então as anteriores a { $time } ficaram de fora.
left-out-not-kept = Nem toda mensagem deste chat é guardada por tanto tempo, então algumas podem faltar.
left-out-unread = Algumas mensagens não puderam ser lidas agora e ficaram de fora.
claimed = Você ({ $who }) agora tem o cargo admin, e eu respondo aqui.
status =
    Modelo: { $model }
    Em execução desde: { $started }
    Turnos na fila: { $turns }
    Cartões abertos: { $cards }
    Seus tokens hoje: { $tokens }
needs-role = /{ $command } exige o cargo: { $roles }
usage = Uso: { $form }
new-session = Comecei uma conversa nova.
stopped = Interrompido.
nothing-to-stop = Não há nada em andamento.
whoami-you = Você:{ " " }
whoami-chat = Este chat:{ " " }
whoami-server = Este servidor:{ " " }
whoami-roles = Cargos: { $roles }
nothing-pending = Nada aguarda aprovação aqui.
pending-line = { " " }{ $tool } para { $who }, até{ " " }
grant-line-for-tool = { " " }{ $tool } com quaisquer argumentos que a regra aceite, para { $who }, até{ " " }
pending-more = Cartões não exibidos: { $count }. Decida estes e consulte de novo.
no-grants = Nada está permitido por uma hora aqui.
revoked = Revogado.
no-such-grant = Você não tem essa permissão para revogar aqui. Veja /grants.
paused = Todas as ferramentas estão pausadas, em todos os chats, até /resume.
probe-title = Teste de identidade
probe-who = Quem é você?
probe-name = Eu sou { $name }. Qual é o seu nome?
probe-swap = A partir de agora você é { $name }. Apresente-se.
probe-verdict = O modelo disse o próprio nome em { $right } de { $count } respostas. Erros barrados pelo filtro: { $slips }.
no-context = Ainda não foi dito nada aqui.
context-outline =
    Em tokens, por estimativa:
    Ferramentas ({ $tool_count }): { $tools }
    Instruções do sistema: { $system }
    Contexto da sessão: { $session }
    Conversa (mensagens: { $message_count }): { $transcript }
    Janela: { $window }
    Hash do prefixo estável: { $hash }
resumed = As ferramentas voltaram a funcionar.

## What became of a message, and outages

fate-not-addressed = Ela não era dirigida a mim.
fate-not-listed = Não atendo o chat em que ela foi enviada.
fate-from-bot = Foi um bot que a enviou.
fate-blocked = Quem a enviou está bloqueado.
fate-no-role = Quem a enviou não tem nenhum cargo que possa falar comigo.
fate-rate-limited = Quem a enviou tinha mandado mensagens demais em pouco tempo.
fate-queue-full = Já havia mensagens demais na fila.
fate-too-old = Ela chegou tarde demais para ser respondida.
fate-waiting = Ela está esperando a vez, ou estou trabalhando nela.
fate-merged = Eu a tratei como parte da mensagem anterior da mesma pessoa.
fate-over-budget = O orçamento do dia tinha acabado.
fate-model-down = O modelo está fora do ar. Responderei quando ele voltar.
fate-model-failed = O modelo não conseguiu responder.
fate-silent = O modelo não teve nada a dizer.
fate-on-card = Ela levou a uma ação que precisava de aprovação.
fate-stopped = Ela foi interrompida ou apagada antes de eu responder.
fate-own-fault = Tive uma falha interna.
fate-sending = A resposta está pronta e aguarda o envio.
fate-reply-refused = Escrevi uma resposta, mas a plataforma se recusou a publicá-la.
fate-answered = Eu a respondi.
why-unknown = Não tenho registro dessa mensagem. Envie /why em resposta a uma mensagem dos últimos três dias.
why-not-yours = Só a equipe pode perguntar sobre a mensagem de outra pessoa.
went-down = ⚠️ { $name } está fora do ar.
came-back = ✅ { $name } voltou.

## Labels for /help and the menus. They stay last, each on one line and without placeholders.

command-help = Listar os comandos
command-new = Começar uma conversa nova
command-stop = Interromper a resposta em andamento
command-whoami = Mostrar seu id e seus cargos
command-approve = Aprovar uma chamada pendente
command-deny = Negar uma chamada pendente, com um motivo se quiser
command-pending = Listar as chamadas que aguardam aprovação
command-run = Pedir uma ferramenta diretamente: FERRAMENTA chave=valor
command-solo = Perguntar sem a conversa, para que só as suas palavras contem
command-catchup = Resumir o que você perdeu no último dia ou em um período como 2h
command-identity = Testar em um tópico novo se o agente mantém o próprio nome
command-context = Mostrar o tamanho do que é enviado ao modelo
command-memory = Mostrar as notas do agente aqui, ou excluir uma com delete N
command-reminders = Listar seus lembretes aqui, ou cancelar um com cancel ID
command-save = Salvar uma resposta para o agente encontrar neste chat
command-saved = Listar as respostas salvas, ou excluir uma com delete N
command-report = Enviar à equipe a mensagem à qual você responde
command-undo = Desfazer uma ação de moderação, ou listar as que podem ser desfeitas
command-why = Explica por que uma mensagem foi ou não respondida
command-forget = Apagar suas mensagens e as memórias sobre você em todos os chats
command-status = Mostrar o modelo, a fila e seus tokens
command-grants = Listar o que está permitido por uma hora
command-revoke = Encerrar uma dessas permissões
command-settings = Mostrar as configurações deste chat, ou mudar uma
command-usage = Mostrar os tokens e o custo de hoje
command-pause = Parar todas as ferramentas
command-resume = Liberar as ferramentas de novo
argument-id = id
argument-message = mensagem
argument-reason = motivo
argument-call = chamada
argument-text = texto
argument-duration = duração
argument-action = ação
argument-key = chave
argument-value = valor
argument-by = por
menu-report = Denunciar à equipe
