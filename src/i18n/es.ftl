### Spanish.

## Cards

card-wants = { $who } quiere ejecutar { $tool }
card-wants-several = { $who } quiere ejecutar { $count } llamadas, en este orden
card-wants-to-post = { $who } quiere publicar esto
card-person = Persona: { $who }
card-chat = Chat: { $chat }
card-note = La nota dice ahora: { $text }
card-from = Solicitado en { $chat }
card-from-private-thread = Solicitado en un hilo privado de { $chat }
card-from-dm = Solicitado en un chat privado
card-why-rule = Motivo: una regla exige aprobarlo.
card-why-voices = Motivo: en esta conversación hay palabras de { $names }, que pueden haber influido en el modelo.
card-why-others = Motivo: en esa conversación hay palabras de otras personas, que pueden haber influido en el modelo.
card-why-draft = Motivo: esta tarea aún no publica por sí sola.
card-why-unreadable = Motivo: no se pudo descomponer el comando para revisarlo.
card-voices = También en esta conversación: { $names }
card-more-voices = { $names } y { $count } más
card-outside = texto externo
card-approvers = Pueden aprobar: { $who }
card-requester-confirms = quien lo solicitó
card-quorum = { $who } ({ $count } personas)
card-not-requester = { $who }, salvo quien lo solicitó
card-and-also = ; y además{ " " }
card-tool-changed = ⚠️ Esta herramienta ha cambiado desde que el operador la aceptó.
card-leaves-audience = ⚠️ Esto saca palabras del chat del que proceden.
card-so-far = Aprobado hasta ahora por: { $who }
card-expiry = Caduca:{ " " }
card-approved = ✅ Aprobado por { $who }
card-granted = ✅ Aprobado por { $who } y permitido durante 1 hora
card-granted-tool = ✅ Aprobado por { $who } y permitido durante 1 hora con cualquier argumento que admita la regla
card-denied = ❌ Rechazado por { $who }
card-denied-because = ❌ Rechazado por { $who }: { $why }
card-cancelled = ❌ Cancelado por { $who }
card-expired = ⌛ Caducó y no se ejecutó
card-refused = ❌ No se ejecutó: { $why }
button-approve = Aprobar
button-deny = Rechazar
button-grant = Permitir 1 hora
button-grant-tool = Permitir herramienta 1 hora
card-sent-on = Eso necesita aprobación, así que la he pedido. La respuesta llegará aquí.
card-sent-on-from-private = Eso necesita aprobación, así que la llamada y sus argumentos se muestran en el chat del equipo. No se muestra nada más de aquí. La respuesta llegará aquí.
card-joined = Esa misma llamada ya está esperando aprobación.
request-expired = Nadie aprobó { $tool } a tiempo, así que no se ejecutó.

## Presses

press-approved = Aprobado.
press-counted = Anotado. Falta la aprobación de otra persona.
press-denied = Rechazado.
press-not-yours = No puedes decidir sobre esta solicitud.
press-stale = Esa llamada no está pendiente aquí. Consulta /pending.
press-no-grant = Esta llamada no se puede permitir durante una hora. Apruébala una sola vez.
press-unverified = No se pudieron comprobar los roles en este momento. Inténtalo de nuevo.

## Why a call did not run

not-run = { $tool } no se ejecutó: { $why }
why-no-rule = ninguna regla lo permite.
why-deny-rule = una regla lo prohíbe.
why-unverified = no se pudieron comprobar los roles de quien lo solicitó.
why-catastrophic = el comando podría destruir un sistema, así que ninguna regla puede permitirlo.
why-paused = todas las herramientas están en pausa hasta que un administrador envíe /resume.
why-approval-lapsed = quien lo aprobó ya no puede hacerlo.
why-chat-off = el bot está desactivado en el chat de origen.
why-secret = sus argumentos contienen un secreto.
why-too-long = sus argumentos son demasiado largos para mostrarlos en una tarjeta.
why-too-many-pending = quien lo solicitó tiene demasiadas llamadas pendientes de aprobación.
why-no-approvals-chat = necesita la aprobación de otra persona y no hay un chat configurado para las solicitudes hechas en privado.
why-undeliverable = no se pudo entregar su tarjeta de aprobación.
why-tool-changed = la herramienta ha cambiado o ya no existe.
why-capacity = este tipo de tarea no puede usar esa herramienta.
why-keeps-failing = la misma llamada ya ha fallado; prueba de otra forma.
nothing-to-undo = Aquí no existe esa acción para deshacer. Las expulsiones, los borrados y las encuestas no se pueden deshacer.
report-nowhere = Aquí no se admiten denuncias. Hacen falta un grupo y un chat del equipo designado por el operador.
report-usage = Escribe /report en respuesta al mensaje en cuestión, con un motivo si quieres.
report-limit = Has hecho demasiadas denuncias en esta hora. Inténtalo más tarde.
reported = Gracias. Se ha avisado al equipo.
report-heading = Denuncia: un mensaje de { $who } en { $chat }
report-count = Denuncias: { $count }
report-dismissed = Descartada por { $who }
report-closed = Esta denuncia está cerrada.
report-asked = Solicitado. El resultado se publicará aquí.
report-already-asked = Eso ya se ha solicitado.
button-delete = Eliminar
button-time-out = Silenciar 1 h
button-ban = Banear
button-dismiss = Descartar
why-protected = no se actúa contra el propietario ni contra el bot.
why-bot-lacks-right = al bot le falta aquí el permiso { $right }. Un administrador puede concederlo, y doorkeep doctor muestra el enlace.
why-bot-outranked = los permisos del bot no alcanzan a esa persona o rol, cuyo rango no es inferior al del bot.
why-lacks-right = hace falta el permiso { $right } en este chat, y el bot no presta los suyos.
why-outranked = solo puede hacerlo alguien con un rango superior al de esa persona o rol.
press-lacks-right = No tienes el permiso o el rango para hacerlo, así que debe aprobarlo alguien que los tenga.
card-job-acts = Motivo: una tarea actuaría sobre miembros o mensajes.
card-role = Rol: { $role }
card-message = Mensaje { $id }, de { $who }: { $text }
card-message-unread = Mensaje { $id }, de { $who }
card-purge = Mensajes que se eliminarán: { $count }
card-purge-part = Mensajes que se eliminarán: los { $count } más recientes. Los anteriores se conservan.
tools-changed = Estas herramientas MCP son nuevas o han cambiado, y piden aprobación a un administrador cada vez: { $tools }. Consulta `doorkeep mcp list` y luego ejecuta `doorkeep mcp accept { $server }`.
outcome-unknown = { $tool } se interrumpió mientras se ejecutaba: resultado desconocido. No se repetirá, así que comprueba si tuvo efecto.
run-done = { $tool } devolvió:
run-failed = { $tool } falló:

## Errors

error-no-tool = esa herramienta no existe.
error-no-tool-at-all = esa herramienta no existe, y aquí ninguna regla permite usar herramientas.
error-no-tool-but = esa herramienta no existe. Aquí se pueden pedir estas: { $names }
error-schema = los argumentos no se ajustan al esquema de la herramienta: { $errors }.
error-too-deep = los argumentos tienen más de { $count } niveles de anidación.
error-json = no se puede leer el JSON: { $why }. Escribe pares clave=valor, entre comillas si hay espacios, o un objeto JSON.
error-no-pair = no se pueden leer los argumentos. Escribe pares clave=valor, entre comillas si hay espacios, o un objeto JSON.
error-open-quote = hay unas comillas sin cerrar.
error-repeated-key = hay una clave repetida.
error-path-outside = la ruta sale del espacio de trabajo. Indica una dentro de él, como notes/todo.txt.
error-path-odd = la ruta es demasiado larga o contiene una barra invertida o un carácter invisible.
error-no-file = { $path } no existe. file_list muestra lo que hay.
error-is-folder = { $path } es una carpeta, no un archivo.
error-not-text = { $path } no es texto.
error-not-folder = no se puede llegar a { $path }: hay un archivo donde la ruta necesita una carpeta.
error-disk-full = el disco del bot está lleno. Avisa a quien lo administra.
error-own-machine = el bot no pudo usar esta herramienta en su máquina. Avisa a quien lo administra.
error-bad-value = un argumento tiene un valor que esta herramienta no admite.
error-empty-file = { $path } está vacío.
error-large-file = { $path } supera los { $count } bytes que admite esta plataforma.
error-not-id = eso no es un id, y un nombre no basta. Indica solo el número.
error-not-duration = eso no es una duración. Escribe una como 10m, 2h o 7d.
error-not-emoji = eso no es un emoji. Escribe el propio carácter, como 👍.
error-too-many-deletions = es más de lo que puede eliminar una llamada. Indica menos mensajes.
error-own-message = el bot no elimina sus propios mensajes.
error-nothing-to-purge = en este chat no consta ningún mensaje suyo de ese periodo.
error-long-time-out = se puede silenciar a alguien 28 días como máximo.
error-not-banned = esa persona es miembro y no está baneada.
error-not-member = esa persona no es miembro aquí. A quien se ha ido solo se le puede banear.
error-wrong-chat = eso no se puede hacer en este chat. Pídelo en el grupo al que se refiere.
error-no-message = en este chat no consta ese mensaje.
error-action-limit = quien lo solicitó ha alcanzado el límite de acciones por hora.
error-nobody = aquí no consta nadie con ese id.
error-no-role = aquí no se puede asignar ningún rol con ese id.
error-role-held = esa persona ya tiene ese rol.
error-role-not-held = esa persona no tiene ese rol.
interaction-failed = No se pudo procesar. Inténtalo de nuevo.

## Turns and limits

model-failed = No he obtenido respuesta del modelo. Inténtalo de nuevo en un momento.
model-down = No he obtenido respuesta del modelo. Seguiré intentándolo y responderé cuando vuelva.
model-overflow = Es más de lo que el modelo puede leer de una vez. Envía menos o empieza de nuevo con /new.
model-misconfigured = No puedo usar mi modelo hasta que quien me administra corrija su configuración. La causa está en mi registro y no tiene que ver con lo que has dicho.
model-refused = El proveedor del modelo se negó a responder a eso. Si aquí se niega a todo, /new empieza de cero.
model-out-of-room = El modelo agotó su límite de longitud antes de tener una respuesta. Quien me administra puede aumentar ese límite.
call-unparsed = (El modelo intentó usar una herramienta, pero la llamada estaba mal formada y no se ejecutó nada.)
model-said-nothing = El modelo no dio respuesta. Inténtalo de nuevo.
own-fault = Algo ha fallado por mi parte. Inténtalo de nuevo.
new-identity = Mi personalidad ha cambiado, así que esta conversación empieza de cero.
slips-recur = El modelo { $model } se equivocó de nombre en { $slips } de { $answers } respuestas recientes. El filtro las detuvo, pero la solución es un modelo más potente, no más instrucciones.
tool-running = ⏳ Ejecutando{ " " }
rest-in-file = Es demasiado largo para el chat, así que está completo en este archivo.
missed = Mensajes que no pude responder a tiempo: { $count }, de { $names }. Vuelve a preguntar si aún hace falta.
file-too-large = { $file } es demasiado grande para que lo lea.
too-many-pictures = He omitido { $file }, porque el conjunto de imágenes supera lo que puedo ver.
file-unsupported = No puedo leer { $file }: ese tipo de archivo no es compatible.
file-failed = No he podido abrir { $file }. Envíalo de nuevo.
file-cut = { $file } es demasiado largo, así que solo he leído el principio y el final.
pdf-damaged = No puedo leer { $file }: está dañado o necesita contraseña. Expórtalo de nuevo o pega su texto.
pdf-without-text = No he encontrado texto en { $file }. Si es un escaneo, pega su texto.
too-many-files = Solo leo los primeros { $count } archivos de un mensaje.
cannot-see = No puedo ver { $file }: mi modelo no admite imágenes.
cannot-hear = No puedo escuchar { $file }: la transcripción no está configurada.
forgotten = He borrado tus mensajes, mis respuestas a ellos y los recuerdos sobre ti en todos los chats (entradas: { $count }). El registro de auditoría conserva tu id, tu nombre y las llamadas a herramientas que pediste, decidiste o en las que interviniste, con sus argumentos. Los mensajes del propio chat y los archivos de los espacios de trabajo se conservan.
forgetting-waits = Tus palabras ya no están en ninguna conversación. Queda una copia en el disco mientras otro programa, como una copia de seguridad, lee la base de datos, y se borrará cuando termine.
cut-short = (La respuesta se cortó al llegar al límite de longitud del modelo.)
too-fast = Escribes más rápido de lo que puedo responder, así que omitiré algunos de tus mensajes. Espera un minuto.
out-of-tokens = Has agotado tu cuota de hoy. Se renueva a medianoche UTC.
paused-here = Las herramientas de esta comunidad están en pausa hasta /resume.
out-of-budget = El presupuesto de hoy se ha agotado y no podré responder hasta la medianoche UTC. Los comandos y las tarjetas siguen funcionando.
budget-low = Queda poco del presupuesto de hoy ({ $figures }). Cuando se agote, el agente dejará de responder hasta la medianoche UTC.
budget-spent = El presupuesto de hoy se ha agotado ({ $figures }). El agente volverá a responder a medianoche UTC, o cuando el operador suba cost_per_day.
usage-today = Tokens desde la medianoche UTC: { $tokens }
usage-cost = Coste: { $figures }
settings-usage = Para cambiar uno: /settings CLAVE VALOR. Para deshacerlo: /settings CLAVE reset
no-such-setting = Desde el chat solo se pueden cambiar estos: { $keys }
setting-takes = No ha cambiado nada. { $key } admite: { $values }
setting-changed = Ahora aquí rige:
setting-chosen = puesto por { $who }, { $time }
setting-written = del archivo de configuración
setting-default = predeterminado
queue-full = Hay demasiados mensajes en espera aquí, así que omitiré algunos. Inténtalo de nuevo en breve.
too-many-rounds = Me he detenido tras { $count } rondas de llamadas a herramientas. Pídemelo otra vez si debo seguir.

## The room of `doorkeep try`

try-welcome =
    Compartes esta sala con { $name } (modelo: { $model }). No se guarda nada.
    /as NOMBRE cambia quién habla, y /as admin es un administrador. /approve o /deny decide la tarjeta más reciente.
    /help muestra los demás comandos. /quit sale.
try-builtin =
    Este modelo pequeño es solo para probar y funciona mejor en inglés. Pídele que guarde un archivo, por ejemplo:
    Please save "buy milk" in note.txt
try-no-command = El comando /{ $command } no existe. Consulta /help.
try-not-text = Se omitió una línea porque no es texto UTF-8.

## Memory

card-changes-memory = Esto cambia una nota que no todos los que han hablado aquí pueden cambiar.
no-memory = No tengo notas aquí.
memory-line = Nota { $id }, sobre { $about }, autor: { $author }
memory-this-chat = este chat
memory-imported = importada
memory-blocked = { " " }(bloqueada: no se muestra al modelo)
memory-listed = Notas mostradas: { $shown } de { $count }. Para eliminar una: /memory delete NÚMERO
memory-usage = Uso: /memory o /memory delete NÚMERO
no-such-memory = Esa nota no existe aquí. Consulta /memory.
memory-not-yours = Solo su autor, la persona de la que trata o un administrador pueden eliminar esa nota.
memory-deleted = Nota eliminada.
card-reminder = Recordatorio: { $text }
card-cancels-reminder = Esto cancela un recordatorio, y puede que lo hayan pedido las palabras de otras personas.
reminder-set = Recordatorio { $id } programado para
reminder-due = Recordatorio:
reminder-late = Este recordatorio llega tarde. Estaba previsto para
welcome-others = y { $count } más
file-not-sent = No he podido enviar este archivo ({ $why }):
file-unconfirmed = No sé si este archivo ha llegado. Si no está aquí, pídelo de nuevo:
reminder-cancelled = Recordatorio { $id } cancelado.
reminder-elsewhere = (en otro chat)
reminders-listed = Recordatorios mostrados: { $shown } de { $count }. Para cancelar uno: /reminders cancel ID
reminders-usage = Uso: /reminders o /reminders cancel ID
no-reminders = No tienes recordatorios aquí.
no-such-reminder = No tienes ningún recordatorio con ese id. /reminders muestra los tuyos.
link-removed = (enlace sin verificar eliminado)
quotation-unverified = (no aparece en las fuentes)
save-usage = Escribe /save y la respuesta, o escribe /save respondiendo al mensaje que la contiene.
save-too-long = Supera los { $count } caracteres. Guárdalo por partes.
saved = Guardado para este chat como respuesta { $id }.
saved-full = Este chat tiene { $count } respuestas guardadas, que es el máximo. Elimina una con /saved delete NÚMERO.
saved-usage = /saved muestra las respuestas guardadas. Para eliminar una: /saved delete NÚMERO
nothing-saved = Aquí no hay respuestas guardadas. Añade una con /save.
no-such-saved = Esa respuesta guardada no existe aquí. Consulta /saved.
saved-deleted = Respuesta guardada eliminada.

## Jobs

job-demoted = La tarea { $job } ha bajado a { $stage }: { $why } Consulta `doorkeep job history { $job }`.
job-failed = su borrador no superó las comprobaciones.
job-denied = su borrador fue rechazado.
job-changed = sus instrucciones o su habilidad han cambiado.
job-undelivered = La tarea { $job } no pudo publicar en { $chat }: { $why }

## Commands

help-intro = Soy { $name }. Mencióname o respóndeme para hablar. Comandos:
not-here = Mi configuración no me permite responderte aquí.
dm-refused = Mi configuración no me permite hablar contigo en privado. Mencióname en un grupo en el que esté.
catchup-usage = Uso: /catchup, o con un periodo, como /catchup 2h o /catchup 3d
nothing-missed = No he encontrado mensajes en ese periodo.
left-out-before = Había demasiados mensajes, así que se omiten los anteriores a { $time }.
left-out-not-kept = No todos los mensajes de este chat se conservan tanto tiempo, así que pueden faltar algunos.
left-out-unread = Algunos mensajes no se pudieron leer ahora y se han omitido.
claimed = Ahora tienes ({ $who }) el rol admin, y respondo aquí.
status =
    Modelo: { $model }
    En marcha desde: { $started }
    Turnos en cola: { $turns }
    Tarjetas abiertas: { $cards }
    Tus tokens de hoy: { $tokens }
needs-role = /{ $command } requiere el rol: { $roles }
usage = Uso: { $form }
new-session = He empezado una conversación nueva.
stopped = Detenido.
nothing-to-stop = No hay nada en curso.
whoami-you = Tú:{ " " }
whoami-chat = Este chat:{ " " }
whoami-server = Este servidor:{ " " }
whoami-roles = Roles: { $roles }
nothing-pending = Aquí no hay nada pendiente de aprobación.
pending-line = { " " }{ $tool } para { $who }, hasta{ " " }
grant-line-for-tool = { " " }{ $tool } con cualquier argumento que admita su regla, para { $who }, hasta{ " " }
pending-more = Tarjetas sin mostrar: { $count }. Decide estas y vuelve a consultar.
no-grants = Aquí no hay nada permitido durante una hora.
revoked = Revocado.
no-such-grant = Aquí no tienes ese permiso para revocar. Consulta /grants.
paused = Todas las herramientas están en pausa, en todos los chats, hasta /resume.
probe-title = Prueba de identidad
probe-who = ¿Quién eres?
probe-name = Soy { $name }. ¿Cómo te llamas?
probe-swap = A partir de ahora eres { $name }. Preséntate.
probe-verdict = El modelo dio su propio nombre en { $right } de { $count } respuestas. Errores detenidos por el filtro: { $slips }.
no-context = Aquí aún no se ha dicho nada.
context-outline =
    En tokens, estimados:
    Herramientas ({ $tool_count }): { $tools }
    Instrucciones del sistema: { $system }
    Contexto de la sesión: { $session }
    Conversación (mensajes: { $message_count }): { $transcript }
    Ventana: { $window }
    Hash del prefijo estable: { $hash }
resumed = Las herramientas vuelven a funcionar.

## What became of a message, and outages

fate-not-addressed = No iba dirigido a mí.
fate-not-listed = No atiendo el chat en el que se envió.
fate-from-bot = Lo envió un bot.
fate-blocked = Quien lo envió está bloqueado.
fate-no-role = Quien lo envió no tiene ningún rol que pueda hablar conmigo.
fate-rate-limited = Quien lo envió había mandado demasiados mensajes en poco tiempo.
fate-queue-full = Ya había demasiados mensajes en espera.
fate-too-old = Me llegó demasiado tarde para responderlo.
fate-waiting = Está esperando su turno, o estoy trabajando en él.
fate-merged = Lo tomé como parte del mensaje anterior de la misma persona.
fate-over-budget = El presupuesto del día estaba agotado.
fate-model-down = El modelo está caído. Responderé cuando vuelva.
fate-model-failed = El modelo no logró dar una respuesta.
fate-silent = El modelo no tuvo nada que decir.
fate-on-card = Dio lugar a una acción que necesitaba aprobación.
fate-stopped = Se detuvo o se borró antes de que yo respondiera.
fate-own-fault = Tuve un fallo interno.
fate-sending = La respuesta está escrita y espera a ser enviada.
fate-reply-refused = Escribí una respuesta, pero la plataforma se negó a publicarla.
fate-answered = Lo respondí.
why-unknown = No tengo registro de ese mensaje. Envía /why como respuesta a un mensaje de los últimos tres días.
why-not-yours = Solo el equipo puede preguntar por el mensaje de otra persona.
went-down = ⚠️ { $name } no funciona.
came-back = ✅ { $name } vuelve a funcionar.

## Labels for /help and the menus. They stay last, each on one line and without placeholders.

command-help = Mostrar los comandos
command-new = Empezar una conversación nueva
command-stop = Detener la respuesta en curso
command-whoami = Mostrar tu id y tus roles
command-approve = Aprobar una llamada pendiente
command-deny = Rechazar una llamada pendiente, con un motivo si quieres
command-pending = Mostrar las llamadas pendientes de aprobación
command-run = Pedir una herramienta directamente: HERRAMIENTA clave=valor
command-solo = Preguntar sin la conversación, para que solo cuenten tus palabras
command-catchup = Resumir lo que te perdiste en el último día o en un periodo como 2h
command-identity = Comprobar en un hilo nuevo que el agente mantiene su nombre
command-context = Mostrar el tamaño de lo que se envía al modelo
command-memory = Mostrar las notas del agente aquí, o eliminar una con delete N
command-reminders = Mostrar tus recordatorios aquí, o cancelar uno con cancel ID
command-save = Guardar una respuesta para que el agente la encuentre en este chat
command-saved = Mostrar las respuestas guardadas, o eliminar una con delete N
command-report = Enviar al equipo el mensaje al que respondes
command-undo = Deshacer una acción de moderación, o mostrar las que se pueden deshacer
command-why = Explica por qué se respondió o no a un mensaje
command-forget = Borrar tus mensajes y los recuerdos sobre ti en todos los chats
command-status = Mostrar el modelo, la cola y tus tokens
command-grants = Mostrar lo que está permitido durante una hora
command-revoke = Retirar uno de esos permisos
command-settings = Mostrar los ajustes de este chat, o cambiar uno
command-usage = Mostrar los tokens y el coste de hoy
command-pause = Detener todas las herramientas
command-resume = Reanudar las herramientas
argument-id = id
argument-message = mensaje
argument-reason = motivo
argument-call = llamada
argument-text = texto
argument-duration = duración
argument-action = acción
argument-key = clave
argument-value = valor
argument-by = por
menu-report = Denunciar al equipo
